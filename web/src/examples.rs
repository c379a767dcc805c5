//! Recorded plans to try the page on.

use orphanmap_wasm::protocol::Upload;

use crate::intake;

pub struct Example {
    pub title: &'static str,
    pub story: &'static str,
    files: &'static [(&'static str, &'static str)],
}

macro_rules! recorded {
    ($path:literal) => {
        include_str!(concat!("../../tests/", $path))
    };
}

pub const EXAMPLES: &[Example] = &[
    Example {
        title: "Traffic Manager",
        story: "A new DNS name replaces the profile, and its endpoints vanish.",
        files: &[("traffic-manager.json", recorded!("cases/azure-traffic-manager-replace/plan.json"))],
    },
    Example {
        title: "Public IP",
        story: "After a provider upgrade, `zones` replaces it, and its address changes.",
        files: &[("public-ip.json", recorded!("cases/azure-public-ip-zones/plan.json"))],
    },
    Example {
        title: "Route table",
        story: "An edit to its tags strips a route that another resource manages.",
        files: &[("route-table.json", recorded!("cases/aws-route-table-tag-edit-strips-route/plan.json"))],
    },
    Example {
        title: "Virtual network",
        story: "An interface in one of its subnets blocks the replacement.",
        files: &[("virtual-network.json", recorded!("cases/azure-vnet-replace-subnet-in-use/plan.json"))],
    },
    Example {
        title: "Target group",
        story: "The new group cannot have the old one's name, so the apply fails and leaves an attachment deleted.",
        files: &[("target-group.json", recorded!("apply-cases/aws-target-group-collides-after-detach/plan.json"))],
    },
    Example {
        title: "Two workspaces",
        story: "One plan strips a traffic filter that another workspace manages.",
        files: &[
            ("deployment.json", recorded!("cases/elastic-traffic-filter-cross-state/plan.json")),
            ("shipper.json", recorded!("cases/elastic-traffic-filter-cross-state/shipper-plan.json")),
        ],
    },
];

impl Example {
    pub fn uploads(&self) -> Vec<Upload> {
        self.files.iter().flat_map(|(name, text)| intake::from_text(name, &(*text).into())).collect()
    }
}
