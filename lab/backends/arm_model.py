"""A small model of Azure Resource Manager, enough for the real azurerm provider.

Resources are JSON documents kept by id. Only the rules that decide whether a child
outlives a change to its parent are modelled; each one is named where it is enforced.
"""

import copy
import threading
from collections.abc import Iterator

from lab.plan import Json

# Parent type -> property of the parent -> child types that are listed in that property.
EMBEDDED: dict[str, dict[str, tuple[str, ...]]] = {
    "routetables": {"routes": ("routes",)},
    "networksecuritygroups": {"securityRules": ("securityRules",)},
    "networkinterfaces": {"ipConfigurations": ("ipConfigurations",)},
    "virtualnetworks": {name: (name,) for name in ("subnets", "virtualNetworkPeerings")},
    "trafficmanagerprofiles": {"endpoints": ("externalEndpoints", "azureEndpoints", "nestedEndpoints")},
    "loadbalancers": {
        name: (name,)
        for name in ("frontendIPConfigurations", "backendAddressPools", "probes", "loadBalancingRules")
    },
}
# A PUT that omits a collection empties it, except for these.
KEPT_WHEN_OMITTED = {"virtualNetworkPeerings"}
# Property that holds a reference -> error for deleting the resource it points at.
IN_USE = {
    "subnet": "InUseSubnetCannotBeDeleted",
    "publicIPAddress": "PublicIPAddressCannotBeDeleted",
    "networkSecurityGroup": "InUseNetworkSecurityGroupCannotBeDeleted",
    "routeTable": "InUseRouteTableCannotBeDeleted",
}
SPELLING = {name.lower(): name for name in ("resourceGroups", "trafficManagerProfiles")}
ZONE_TYPES = ("dnszones", "privatednszones")


class ArmError(Exception):
    def __init__(self, status: int, code: str, message: str, holders: list[str] | None = None) -> None:
        super().__init__(f"{message} {', '.join(holders or [])}".strip())
        self.status, self.code = status, code


def type_of(key: str) -> str:
    return key.split("/")[-2].lower()


def parent_of(key: str) -> str:
    parts = key.split("/")[:-2]
    return "/".join(parts[:-2] if parts[-2] == "providers" else parts)


def is_within(key: str, root: str) -> bool:
    return key == root or key.startswith(root + "/")


def pointer(doc: Json, name: str) -> str:
    """The lower-case id in `properties.<name>.id`, or an empty string."""
    value = doc["properties"].get(name)
    return str(value.get("id") or "").lower() if isinstance(value, dict) else ""


def merge(old: Json, patch: Json) -> Json:
    merged = dict(old)
    for name, value in patch.items():
        nested = name != "tags" and isinstance(value, dict) and isinstance(old.get(name), dict)
        merged[name] = merge(old[name], value) if nested else value
    return merged


class Cloud:
    """The resources of one subscription."""

    def __init__(self, freeze_peered_address_space: bool = False) -> None:
        self.freeze_peered_address_space = freeze_peered_address_space
        self.docs: dict[str, Json] = {}
        self._lock = threading.Lock()
        self._addresses_issued = 0

    def handle(self, method: str, path: str, body: Json) -> Json | None:
        with self._lock:
            if method == "GET":
                return self._get(path.lower())
            key, before = path.lower(), copy.deepcopy(self.docs)
            try:
                if method == "DELETE":
                    self._delete(key)
                    return None
                self._put(path, merge(self._get(key), body) if method == "PATCH" else body)
            except ArmError:  # A refused request changes nothing.
                self.docs = before
                raise
            return self._get(key)

    def _children(self, key: str, types: tuple[str, ...] = ()) -> list[str]:
        wanted = {name.lower() for name in types}
        return [k for k in self.docs if parent_of(k) == key and (not wanted or type_of(k) in wanted)]

    def _users(self, root: str) -> Iterator[tuple[str, str]]:
        """(id, property) of everything outside `root` that is plugged into something inside it."""
        for key, doc in self.docs.items():
            for name in IN_USE:
                if is_within(pointer(doc, name), root) and not is_within(key, root):
                    yield key, name

    def _get(self, key: str) -> Json:
        if key.count("/") % 2:
            owner, _, kind = key.rpartition("/")
            members = self._children(owner, () if kind == "resources" else (kind,))
            return {"value": [self._get(member) for member in members]}
        if key not in self.docs:
            raise ArmError(404, "ResourceNotFound", f"Nothing has the id {key}.")
        doc = copy.deepcopy(self.docs[key])
        for name, types in EMBEDDED.get(type_of(key), {}).items():
            doc["properties"][name] = [self._get(child) for child in self._children(key, types)]
        if type_of(key) in ("routetables", "networksecuritygroups"):
            subnets = [user for user, _ in self._users(key) if type_of(user) == "subnets"]
            doc["properties"]["subnets"] = [{"id": self.docs[user]["id"]} for user in subnets]
        return doc

    def _put(self, path: str, body: Json) -> None:
        key, parts = path.lower(), [SPELLING.get(part.lower(), part) for part in path.split("/")]
        kind, old = type_of(key), self.docs.get(key)
        if kind != "resourcegroups" and parent_of(key) not in self.docs:
            raise ArmError(404, "ParentResourceNotFound", f"The parent of {path} does not exist.")
        doc = copy.deepcopy(body)
        doc.update(id=old["id"] if old else "/".join(parts), name=parts[-1])
        doc["type"] = "/".join(parts[6:7] + parts[7::2]) or "Microsoft.Resources/resourceGroups"
        properties = doc["properties"] = {**(doc.get("properties") or {}), "provisioningState": "Succeeded"}
        collections = {name: properties.pop(name, None) for name in EMBEDDED.get(kind, {})}
        for name in IN_USE:
            if pointer(doc, name) and pointer(doc, name) not in self.docs:
                raise ArmError(400, "InvalidResourceReference", f"{pointer(doc, name)} does not exist.")
        if kind == "virtualnetworks" and old:
            self._check_address_space(key, old, doc)
        if kind == "virtualnetworkpeerings":
            self._connect(key, old, doc)
        self._fill_in(kind, old, doc)
        self.docs[key] = doc
        for name, members in collections.items():
            if members is not None or name not in KEPT_WHEN_OMITTED:
                self._replace_collection(doc["id"], EMBEDDED[kind][name], members or [])
        if kind in ZONE_TYPES and not old:
            soa = {"host": "ns1.example.net.", "email": "hostmaster.example.net", "serialNumber": 1}
            self._put(f"{path}/SOA/@", {"properties": {"TTL": 3600, "SOARecord": soa}})

    def _replace_collection(self, parent: str, types: tuple[str, ...], members: list[Json]) -> None:
        """A collection inside a parent's PUT is the whole truth: children not in it are deleted."""
        wanted = {}
        for member in members:
            kind = types[0] if len(types) == 1 else member["type"].split("/")[-1]
            wanted[f"{parent}/{kind}/{member['name']}"] = member
        for child in self._children(parent.lower(), types):
            if child not in map(str.lower, wanted):
                self._delete(child)
        for path, member in wanted.items():
            self._put(path, member)

    def _delete(self, key: str) -> None:
        users = list(self._users(key))
        if users:
            raise ArmError(400, IN_USE[users[0][1]], f"{key} is in use by", [user for user, _ in users])
        links = self._children(key, ("virtualNetworkLinks",))
        if links:
            raise ArmError(
                409, "CannotDeleteResource", "These nested resources must be deleted first:", links
            )
        for doomed in [k for k in self.docs if is_within(k, key)]:
            doc = self.docs.pop(doomed)
            for sibling in self._siblings(doomed, doc):
                self.docs[sibling]["properties"]["peeringState"] = "Disconnected"

    def _siblings(self, key: str, doc: Json) -> list[str]:
        """For a peering, the peering that points back from the remote network."""
        remote = self._children(pointer(doc, "remoteVirtualNetwork"), ("virtualNetworkPeerings",))
        return [k for k in remote if pointer(self.docs[k], "remoteVirtualNetwork") == parent_of(key)]

    def _connect(self, key: str, old: Json | None, doc: Json) -> None:
        """A peering cannot be created against a Disconnected one; that one has to go first."""
        doc["properties"]["peeringState"] = old["properties"]["peeringState"] if old else "Initiated"
        for sibling in [] if old else self._siblings(key, doc):
            theirs = self.docs[sibling]["properties"]
            if theirs["peeringState"] == "Disconnected":
                raise ArmError(
                    400, "RemotePeeringIsDisconnected", "The remote side is disconnected:", [sibling]
                )
            theirs["peeringState"] = doc["properties"]["peeringState"] = "Connected"

    def _check_address_space(self, key: str, old: Json, new: Json) -> None:
        """Until 2022 Azure refused any change to the address space of a peered network."""
        was, now = (sorted(doc["properties"]["addressSpace"]["addressPrefixes"]) for doc in (old, new))
        peerings = self._children(key, ("virtualNetworkPeerings",))
        if self.freeze_peered_address_space and peerings and was != now:
            raise ArmError(
                400, "VnetAddressSpaceCannotChangeDueToPeerings", "The network has peerings:", peerings
            )

    def _fill_in(self, kind: str, old: Json | None, doc: Json) -> None:
        """Add the read-only values that the service computes."""
        properties = doc["properties"]
        if kind == "trafficmanagerprofiles":
            properties["dnsConfig"]["fqdn"] = properties["dnsConfig"]["relativeName"] + ".trafficmanager.net"
            properties.setdefault("profileStatus", "Enabled")
        elif kind.endswith("endpoints"):
            properties.setdefault("endpointStatus", "Enabled")
        elif kind == "publicipaddresses":
            self._addresses_issued += not old
            fresh = f"203.0.113.{self._addresses_issued}"
            properties["ipAddress"] = old["properties"]["ipAddress"] if old else fresh
            properties.setdefault("ipTags", [])
            if len(doc.get("zones") or []) > 1:
                # azurerm 2.x asks for zones 1 and 2; a zone-redundant address reads back with all three.
                doc["zones"] = ["1", "2", "3"]
        elif kind == "networkinterfaces":
            properties.setdefault("dnsSettings", {})  # azurerm 3.9 cannot update an interface without it.
        elif kind == "dnszones":
            properties["nameServers"] = ["ns1.example.net.", "ns2.example.net."]
        elif kind == "flexibleservers":
            properties.update(state="Ready", fullyQualifiedDomainName=f"{doc['name']}.database.example.net")
            properties.pop("administratorLoginPassword", None)
            doc.pop("identity", None)
