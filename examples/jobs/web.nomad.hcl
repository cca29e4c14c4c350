variable "image" {
  type = string
}

job "web" {
  group "web" {
    count = 2

    # The load balancer needs a moment to notice that an allocation has left the service. Without this pause before its
    # tasks are stopped, a rolling update drops requests.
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
      # A copy of this job under another ID must not get the original's traffic.
      name     = "${JOB}"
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
        image = var.image
        ports = ["http"]
      }
    }
  }
}
