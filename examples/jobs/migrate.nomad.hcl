variable "image" {
  type = string
}

job "migrate" {
  type = "batch"

  group "migrate" {
    # A migration that failed needs a person, not another try.
    restart {
      attempts = 0
    }

    reschedule {
      attempts = 0
    }

    task "migrate" {
      driver = "docker"

      config {
        image = var.image
        args  = ["migrate"]
      }

      template {
        data        = "{{ with nomadVar \"nomad/jobs/migrate\" }}DATABASE_URL={{ .DATABASE_URL.Value | toJSON }}{{ end }}"
        destination = "secrets/env"
        env         = true
      }
    }
  }
}
