variable "tag" {
  type = string
}

variable "suffix" {
  type = string
}

# A job's label takes no variable, but its ID and its name do.
job "api" {
  id   = "api${var.suffix}"
  name = "api${var.suffix}"

  group "api" {
    shutdown_delay = "10s"

    network {
      port "http" {
        to = 8080
      }
    }

    service {
      name     = "api${var.suffix}"
      provider = "nomad"
      port     = "http"

      check {
        type     = "http"
        path     = "/health"
        interval = "5s"
        timeout  = "2s"
      }
    }

    task "server" {
      driver = "docker"

      config {
        image = "ghcr.io/acme/api:${var.tag}"
        ports = ["http"]
      }
    }
  }
}
