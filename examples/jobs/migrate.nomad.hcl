variable "image" {
  type = string
}

job "migrate" {
  type = "batch"

  parameterized {
    meta_required = ["target"]
  }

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
        args  = ["migrate", "--to", "${NOMAD_META_target}"]
      }
    }
  }
}
