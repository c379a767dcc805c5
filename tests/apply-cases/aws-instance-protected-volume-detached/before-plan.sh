# moto drops DisableApiTermination at launch, but honours it once it is set on the instance.
python3 - <<'PY'
import os
import boto3

ec2 = boto3.resource("ec2", region_name="eu-west-1", endpoint_url=os.environ["AWS_ENDPOINT_URL"])
for instance in ec2.instances.all():
    instance.modify_attribute(DisableApiTermination={"Value": True})
PY
