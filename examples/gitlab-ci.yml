# Plans merge requests and deploys the default branch. Set NOMAD_ADDR and NOMAD_TOKEN as CI/CD variables.
stages: [deploy, verify]

variables:
  NOMAD_VAR_image: $CI_REGISTRY_IMAGE:$CI_COMMIT_SHA

.nomad:
  stage: deploy
  image: node:24
  before_script:
    - npm install --global --allow-git=root github:OWNER/nomad-deploy#v2

plan:
  extends: .nomad
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - nomad-deploy plan 'deploy/*.nomad.hcl'

deploy:
  extends: .nomad
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: production
  script:
    - nomad-deploy deploy deploy/web.nomad.hcl --fail-fast --promote --rollback --dotenv deploy.env
  artifacts:
    reports:
      dotenv: deploy.env
  environment:
    name: production
    url: http://$NOMAD_DEPLOY_ADDRESS

# The address is an allocation's own, so this needs a runner in the cluster's network, or --advertise-address above.
smoke-test:
  stage: verify
  image: curlimages/curl
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - curl --fail "http://$NOMAD_DEPLOY_ADDRESS/health"
