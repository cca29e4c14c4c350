variable "tag" {
  type = string
}

variable "suffix" {
  type = string
}

# A job's label takes no variable, but its ID and its name do.
job "web" {
  id   = "web${var.suffix}"
  name = "web${var.suffix}"

  group "web" {
    shutdown_delay = "10s"

    network {
      port "http" {
        to = 8080
      }
    }

    service {
      name     = "web${var.suffix}"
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
        image = "ghcr.io/acme/web:${var.tag}"
        ports = ["http"]
      }

      # Each preview talks to its own API.
      template {
        data        = "{{ range nomadService \"api${var.suffix}\" }}API_URL=http://{{ .Address }}:{{ .Port }}{{ end }}"
        destination = "local/env"
        env         = true
      }
    }
  }
}
