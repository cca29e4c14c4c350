# A service behind Traefik whose canaries get no traffic, so that a bad release costs no request. Traefik must run with
# exposedByDefault=false.
variable "image" {
  type = string
}

job "api" {
  group "api" {
    count = 2

    # Traefik asks Nomad for the services every 15 s by default. A task must outlast that, or it drops requests.
    shutdown_delay = "20s"

    update {
      # With as many canaries as the count, the promotion moves all traffic to allocations that have passed the gates.
      canary = 2
    }

    network {
      port "http" {
        to = 8080
      }
    }

    service {
      name     = "api"
      provider = "nomad"
      port     = "http"
      tags     = ["traefik.enable=true", "traefik.http.routers.api.rule=Host(`api.example.com`)"]

      # Any tag but Traefik's own keeps a canary out. With "traefik.enable=false", Traefik would drop the whole service.
      canary_tags = ["canary"]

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
        image = var.image
        ports = ["http"]
      }
    }
  }
}
