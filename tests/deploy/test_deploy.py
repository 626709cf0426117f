"""The files in deploy/ parse, and their commands start real servers. No container is run."""

import json
import os
import re
import shutil
import ssl
import subprocess
import tomllib
from base64 import b64decode
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import pytest

from match_service.web.static import ASSETS
from tests.docs.reader import blocks
from tests.support.missing import missing
from tests.support.nginx import CONFIGURATION
from tests.support.paths import ROOT
from tests.support.ports import free_port
from tests.support.processes import matchctl, spawn

DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text().replace("\\\n", "")
IMAGE_COMMAND = json.loads(re.search(r"(?m)^CMD (.*)", DOCKERFILE)[1])
IMAGE_HOME = re.search(r"MATCHCTL_HOME=(\S+)", DOCKERFILE)[1]
IMAGE_USER = re.search(r"(?m)^USER (.*)", DOCKERFILE)[1]
# What nginx.conf expects of its container.
UPSTREAMS = set(re.findall(r"(?m)^ +server (\S+):(\d+) ", CONFIGURATION))
LISTENS = [int(port) for port in re.findall(r"(?m)^ +listen (\d+) ", CONFIGURATION)]
CERTIFICATES = set(re.findall(r"(?m)^ +ssl_certificate\S* (.*);", CONFIGURATION))


def run(program, *words, **options):
    if not shutil.which(program):
        missing(f"No {program}: micromamba create -p DIR -c conda-forge docker-compose kubernetes-client")
    # With no configuration, kubectl cannot reach a cluster of the user's.
    env = os.environ | {"KUBECONFIG": os.devnull}
    done = subprocess.run([program, *map(str, words)], capture_output=True, text=True, env=env, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def instructions(section):
    return next(block.text for block in blocks("operations.md") if block.section == section)


@pytest.fixture
def deploy(tmp_path):
    """A copy, with the password and the certificate that the manual has its reader make."""
    folder = shutil.copytree(ROOT / "deploy", tmp_path / "deploy", ignore=shutil.ignore_patterns("tls", ".env"))
    run("bash", "-ec", instructions("Compose").partition("docker compose")[0], cwd=folder)
    return folder


@pytest.fixture
def compose(deploy):
    return json.loads(run("docker-compose", "config", "--format", "json", cwd=deploy))


@pytest.fixture(scope="module")
def manifests():
    built = run("kubectl", "kustomize", ROOT / "deploy" / "kubernetes")
    as_json = ("patch", "--local", "--filename=-", "--type=merge", "--patch={}", "--output=json")
    parts = (json.loads(run("kubectl", *as_json, input=part)) for part in built.split("---\n"))
    return {f"{one['kind']}/{one['metadata']['name']}": one["spec"] for one in parts}


@pytest.fixture
def made_by_hand(deploy):
    """The files in each secret and config map that the manual has its reader make. `deploy` is the folder here."""

    def make(store):
        matchctl("key", env={"MATCHCTL_HOME": str(deploy / "matchctl-cluster")})
        files = {}
        for line in re.findall(r"(?m)^kubectl (create .*)", instructions("Kubernetes")):
            words = line.replace("~", ".").replace("deploy/", "").replace('"$DATABASE_URL"', store).split()
            made = json.loads(run("kubectl", *words, "--dry-run=client", "--output=json", cwd=deploy))
            decode = b64decode if made["kind"] == "Secret" else str.encode
            files[made["metadata"]["name"]] = {name: decode(data) for name, data in made["data"].items()}
        return files

    return make


def mounted(pod, files):
    """The content and mode of each file that a pod is given, by its path."""
    volumes = {volume["name"]: volume.get("secret") or volume.get("configMap") for volume in pod["volumes"]}
    return {
        f"{place['mountPath']}/{name}": (data, volume.get("defaultMode"))
        for place in pod["containers"][0]["volumeMounts"]
        if (volume := volumes[place["name"]])
        for name, data in files[volume.get("secretName") or volume["name"]].items()
    }


@contextmanager
def container(words, root, store):
    """The command with its paths under `root`, and on free loopback ports. The pages' port is `web_port`."""
    web_port = free_port()
    words = [word.replace("0.0.0.0:8443", f"127.0.0.1:{web_port}") for word in words]
    words = [re.sub(r"0\.0\.0\.0:\d+", "127.0.0.1:0", word).replace("/etc/", f"{root}/etc/") for word in words]
    with spawn(*words, "--json", env={"MATCHCTL_HOME": f"{root}{IMAGE_HOME}", "MATCHCTL_STORE": store}) as process:
        try:
            yield json.loads(process.stdout.readline() or pytest.fail(process.stderr.read())) | {"web_port": web_port}
        finally:
            process.terminate()
    assert process.returncode == 0


def mount(data, root, target, mode):
    path = Path(f"{root}{target}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    path.chmod(mode)


def fetch(address, path):
    with build_opener(ProxyHandler({})).open(f"http://{address}{path}") as answer:
        return answer.read()


def check_pages(facts, deploy, scheme="http"):
    trusting = HTTPSHandler(context=ssl.create_default_context(cafile=deploy / "tls" / "tls.crt"))
    with build_opener(ProxyHandler({}), trusting).open(f"{scheme}://127.0.0.1:{facts['web_port']}/play") as page:
        assert page.read() == (ASSETS / "play.html").read_bytes()


def test_the_image_is_built_from_the_source_alone_and_is_not_root():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    needed = {"pyproject.toml", "uv.lock", "README.md", *(path.partition("/")[0] for path in packages["packages"])}
    assert (rules[0], {rule.strip("!/") for rule in rules if rule.startswith("!")}) == ("*", needed)
    assert re.fullmatch(r"[1-9]\d*:[1-9]\d*", IMAGE_USER)


def test_the_two_replicas_of_compose_serve_one_store_under_one_key(compose, deploy, tmp_path, new_database):
    services, root, store = compose["services"], tmp_path / "root", new_database()
    (volume,) = services["keys"]["volumes"]
    home = {"MATCHCTL_HOME": str(Path(f"{root}{volume['target']}").parent)}
    key = matchctl(*services["keys"]["command"], env=home).out.strip()
    with ExitStack() as running:
        replicas = []
        for service in (services["replica-1"], services["replica-2"]):
            assert service["volumes"] == [volume | {"read_only": True}]
            assert ("ports" in service, "--insecure" in service["command"]) == (False, True)
            assert service["environment"]["PGPASSWORD"] == services["postgres"]["environment"]["POSTGRES_PASSWORD"]
            replicas.append(running.enter_context(container(service["command"], root, store)))
            check_pages(replicas[-1], deploy)
            assert replicas[-1]["web"] == f"https://localhost:{services['nginx']['ports'][1]['published']}"
        for secret in services["nginx"]["secrets"]:
            mount(Path(compose["secrets"][secret["source"]]["file"]).read_bytes(), root, secret["target"], 0o644)
        with container(IMAGE_COMMAND, root, store) as bare_image:
            check_pages(bare_image, deploy, "https")
        assert [replica["server_key"] for replica in replicas] == [key, key]
        token = matchctl("token", "--store", store, env=home).out.strip()
        client = {"MATCHCTL_TOKEN": token}
        made = matchctl("new", "rex", "--json", "--server", replicas[0]["address"], env=client).record
        matchctl(
            "rule", "note", made["id"], "--reason", "From the other", "--server", replicas[1]["address"], env=client
        )


def served_ports(words):
    return [found[1] for word in words if (found := re.fullmatch(r"--(?:listen|web)=0\.0\.0\.0:(\d+)", word))]


def test_compose_gives_nginx_the_replicas_ports_and_files_that_it_names(compose, deploy):
    services = compose["services"]
    nginx, (volume,) = services["nginx"], services["nginx"]["volumes"]
    replicas = {(name, port) for name in nginx["depends_on"] for port in served_ports(services[name]["command"])}
    assert replicas == UPSTREAMS
    assert [port["target"] for port in nginx["ports"]] == LISTENS
    assert {secret["target"] for secret in nginx["secrets"]} == CERTIFICATES
    assert (Path(volume["source"]).read_text(), volume["target"]) == (CONFIGURATION, "/etc/nginx/nginx.conf")


def test_the_pod_starts_from_the_secrets_that_the_manual_makes(manifests, made_by_hand, deploy, tmp_path, new_database):
    pod, files = manifests["StatefulSet/replica"]["template"]["spec"], made_by_hand(new_database())
    (spec,), root = pod["containers"], tmp_path / "root"
    for path, (data, mode) in mounted(pod, files).items():
        mount(data, root, path, mode)
    (source,) = [one["valueFrom"]["secretKeyRef"] for one in spec["env"] if one["name"] == "MATCHCTL_STORE"]

    with container(spec["args"], root, files[source["name"]][source["key"]].decode()) as facts:
        assert fetch(facts["metrics"], spec["readinessProbe"]["httpGet"]["path"]) == b"serving\n"
        check_pages(facts, deploy)
        key = matchctl("key", env={"MATCHCTL_HOME": str(deploy / "matchctl-cluster")}).out.strip()
        assert (facts["server_key"], facts["store"][:11]) == (key, "postgresql:")


def test_the_pod_is_probed_on_its_own_ports_and_runs_as_the_images_user(manifests):
    pod = manifests["StatefulSet/replica"]["template"]["spec"]
    (spec,) = pod["containers"]
    ports = {port["name"]: port["containerPort"] for port in spec["ports"]}
    assert {spec[probe]["tcpSocket"]["port"] for probe in ("startupProbe", "livenessProbe")} == {"grpc", "web"}
    assert {f"--listen=0.0.0.0:{ports['grpc']}", f"--web=0.0.0.0:{ports['web']}", "--insecure"} < set(spec["args"])
    assert f"--metrics=0.0.0.0:{ports[spec['readinessProbe']['httpGet']['port']]}" in spec["args"]
    assert "{runAsUser}:{fsGroup}".format(**pod["securityContext"]) == IMAGE_USER


def test_the_cluster_gives_nginx_the_replicas_ports_and_files_that_it_names(manifests, made_by_hand):
    nginx, replicas = manifests["Deployment/matchctl-nginx"]["template"], manifests["StatefulSet/replica"]

    def reached(service, pod, more_labels):
        """The port of a pod behind each port of a service."""
        service, (spec,) = manifests[f"Service/{service}"], pod["spec"]["containers"]
        assert service["selector"].items() <= (pod["metadata"]["labels"] | more_labels).items()
        ports = {port["name"]: port["containerPort"] for port in spec["ports"]}
        return {port["port"]: ports[port["targetPort"]] for port in service["ports"]}

    assert list(reached("matchctl", nginx, {}).values()) == LISTENS
    first = replicas["ordinals"]["start"]
    names = [f"replica-{number}" for number in range(first, first + replicas["replicas"])]
    assert {name for name, _ in UPSTREAMS} == set(names)
    for name, port in UPSTREAMS:
        assert reached(name, replicas["template"], {"statefulset.kubernetes.io/pod-name": name})[int(port)] == int(port)
    files = mounted(nginx["spec"], made_by_hand("postgresql://unused"))
    assert (files.pop("/etc/nginx/nginx.conf")[0].decode(), set(files)) == (CONFIGURATION, CERTIFICATES)
    let_in = manifests["NetworkPolicy/matchctl"]["ingress"][0]["from"][0]["podSelector"]["matchLabels"]
    assert let_in == nginx["metadata"]["labels"]
