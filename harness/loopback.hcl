# Shared by every throw-away agent. Each setting stops a default that reaches beyond this machine:
# listening on all interfaces, the update check, cloud metadata probes, and the search for Consul, Vault and Docker.
disable_update_check = true
bind_addr            = "127.0.0.1"

advertise {
  serf = "127.0.0.1"
  rpc  = "127.0.0.1"
  http = "127.0.0.1"
}

consul {
  client_auto_join = false
  server_auto_join = false
  auto_advertise   = false
}

plugin "raw_exec" {
  config {
    enabled = true
  }
}

client {
  memory_total_mb   = 65536
  cpu_total_compute = 100000
  network_interface = "lo"

  options = {
    "driver.allowlist"     = "raw_exec"
    "fingerprint.denylist" = "consul,vault,env_aws,env_azure,env_digitalocean,env_gce"
  }

  # A full disk on the host would otherwise remove failed allocations, logs and all, at once.
  gc_disk_usage_threshold  = 100
  gc_inode_usage_threshold = 100
  gc_max_allocs            = 500
}

# Many tests share one agent, and all come from one address.
limits {
  http_max_conns_per_client = 0
}
