# A service whose secret changes only through a rollout, so that a wrong value fails in the canary.
variable "image" {
  type = string
}

job "billing" {
  group "billing" {
    count          = 2
    shutdown_delay = "10s"

    update {
      canary = 1
    }

    network {
      port "http" {
        to = 8080
      }
    }

    service {
      name     = "billing"
      provider = "nomad"
      port     = "http"

      # The check must use the database, or a wrong password would pass it.
      check {
        type     = "http"
        path     = "/ready"
        interval = "5s"
        timeout  = "2s"
      }
    }

    task "server" {
      driver = "docker"

      config {
        image = var.image
        ports = ["http"]
      }

      # With any other change_mode, Nomad gives a new value to every running task at once.
      template {
        data        = "{{ with nomadVar \"nomad/jobs/billing\" }}DATABASE_URL={{ .DATABASE_URL.Value | toJSON }}{{ end }}"
        destination = "secrets/env"
        env         = true
        change_mode = "noop"
      }
    }
  }
}
