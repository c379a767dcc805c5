tofu taint 'vault_mount.team["it'\''s \"eu\" $(id) `id` $${x}"]'
