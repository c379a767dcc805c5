"""Runs moto's server with one read-only call added: the provider cannot read a scalable target without it."""

from moto.applicationautoscaling import responses  # type: ignore[import-not-found]
from moto.server import main  # type: ignore[import-not-found]

if __name__ == "__main__":
    responses.ApplicationAutoScalingResponse.list_tags_for_resource = lambda _: '{"Tags": {}}'
    main()
