import { expect, test } from 'vitest'
import { isPublicRun } from '../../src/hosts/visibility.ts'
import { secretsOfTask } from '../../src/model/task-secrets.ts'
import { withoutTagCredentials } from '../../src/support/tag-credentials.ts'

const template = (EmbeddedTmpl) => ({ Templates: [{ EmbeddedTmpl, DestPath: 'env' }] })
const block = (Provider, Path, Config) => ({ Secrets: [{ Name: 'db', Provider, Path, Config }] })
const OWN = ['nomad/jobs', 'nomad/jobs/web', 'nomad/jobs/web/app', 'nomad/jobs/web/app/main']

test.for([
  ['nothing', template('the secret "word" is {{ env "NOMAD_DC" }}'), [], undefined],
  ['a variable', template('{{ with nomadVar "db/main" }}{{ .secret }}{{ end }}'), ['db/main'], undefined],
  ['one of another namespace', template('{{ with nomadVar "db@ops" }}{{ .PW }}{{ end }}'), ['db@ops'], undefined],
  ['a `secret` block', block('nomad', '/db/', { namespace: 'ops' }), ['db@ops'], undefined],
  ['a computed path', template('{{ with nomadVar (env "P") }}{{ .PW }}{{ end }}'), OWN, 'computes'],
  ['an interpolated path', block('nomad', 'nomad/jobs/${NOMAD_JOB_ID}'), OWN, 'computes'],
  ['a path that Nomad does not allow', template('{{ (nomadVar "../db").PW }}'), OWN, 'computes'],
  ['a list of variables', template('{{ range nomadVarList "db" }}{{ .Path }}{{ end }}'), OWN, 'computes'],
  ['a template in a file', { Templates: [{ SourcePath: 'local/t', DestPath: 'env' }] }, OWN, 'from a file'],
  ['Vault, in a template', template('{{with secret "kv/db"}}{{ .Data.pw }}{{ end }}'), [], 'Vault'],
  ['Vault, by itself', { Vault: {} }, [], 'Vault'],
  ['another provider', block('aws', 'db'), [], '`secret` block "db"'],
])('a task that reads %s', ([, task, paths, source]) => {
  const job = { ID: 'web/periodic-1', ParentID: 'web' }
  const { variables, otherSources } = secretsOfTask(job, { Name: 'app' }, { Name: 'main', ...task })
  expect(variables.map(({ path, namespace }) => (namespace ? `${path}@${namespace}` : path))).toEqual(paths)
  expect(otherSources).toEqual(source ? [expect.stringContaining(source)] : [])
})

test('the values under a secret name in the job are secrets of its task', () => {
  const task = { Name: 'main', Env: { DB_PASSWORD: 'one1', MODE: 'fast' }, Config: { auth: [{ password: 'two2' }] } }
  const { literals } = secretsOfTask({ ID: 'web', Meta: { api_key: 'three' } }, { Name: 'app' }, task)
  expect(literals.sort()).toEqual(['one1', 'three', 'two2'])
})

test.for([
  ['traefik.http.middlewares.a.basicauth.users=bob:plain', true],
  ['traefik.http.middlewares.a.digestAuth.users[0]=bob:realm:0a1b', true],
  ['traefik.http.middlewares.a.headers.customrequestheaders.Authorization=Bearer abc', true],
  ['traefik.http.middlewares.a.plugin.oidc.clientSecret=abcd', true],
  ['caddy.basic_auth.bob=$2a$14$abcd', true],
  ['traefik.http.routers.token-service.rule=Host(`a.example.com`)', false],
  ['traefik.http.middlewares.a.headers.accesscontrolallowcredentials=true', false],
  ['traefik.http.middlewares.a.basicauth.usersfile=/etc/users', false],
  ['secrets-team', false],
])('the value of the tag %s is hidden: %s', ([tag, isHidden]) => {
  expect(withoutTagCredentials(tag)).toBe(isHidden ? `${tag.split('=')[0]}=(hidden)` : tag)
})

test.for([
  [{}, false],
  [{ CI_PROJECT_VISIBILITY: 'internal' }, false],
  [{ CI_PROJECT_VISIBILITY: 'public' }, true],
])('a run with %j is public: %s', ([env, isPublic]) => {
  expect(isPublicRun(env)).toBe(isPublic)
})
