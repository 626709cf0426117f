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
from tests.support.paths import ROOT
from tests.support.ports import free_port
from tests.support.processes import matchctl, spawn

DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text().replace("\\\n", "")
IMAGE_COMMAND = json.loads(re.search(r"(?m)^CMD (.*)", DOCKERFILE)[1])
IMAGE_HOME = re.search(r"MATCHCTL_HOME=(\S+)", DOCKERFILE)[1]
IMAGE_USER = re.search(r"(?m)^USER (.*)", DOCKERFILE)[1]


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
    return {
        one["kind"]: one for one in (json.loads(run("kubectl", *as_json, input=part)) for part in built.split("---\n"))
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


def mount(source, root, target, mode):
    path = Path(f"{root}{target}")
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, path)
    path.chmod(mode)


def fetch(address, path):
    with build_opener(ProxyHandler({})).open(f"http://{address}{path}") as answer:
        return answer.read()


def check_pages(facts, deploy):
    trusting = HTTPSHandler(context=ssl.create_default_context(cafile=deploy / "tls" / "tls.crt"))
    with build_opener(ProxyHandler({}), trusting).open(f"https://127.0.0.1:{facts['web_port']}/play") as page:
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
            for flag, port in zip(("--listen", "--web"), service["ports"], strict=True):
                assert f"0.0.0.0:{port['target']}" == IMAGE_COMMAND[IMAGE_COMMAND.index(flag) + 1]
                assert f"{flag}=0.0.0.0:{port['target']}" in service["command"]
            assert service["environment"]["PGPASSWORD"] == services["postgres"]["environment"]["POSTGRES_PASSWORD"]
            for secret in service["secrets"]:
                mount(compose["secrets"][secret["source"]]["file"], root, secret["target"], 0o644)
            replicas.append(running.enter_context(container(service["command"], root, store)))
            check_pages(replicas[-1], deploy)
            assert replicas[-1]["web"] == f"https://localhost:{services['replica-1']['ports'][1]['published']}"
        with container(IMAGE_COMMAND, root, store) as bare_image:
            check_pages(bare_image, deploy)
        assert [replica["server_key"] for replica in replicas] == [key, key]
        token = matchctl("token", "--store", store, env=home).out.strip()
        client = {"MATCHCTL_TOKEN": token, "MATCHCTL_CA": str(deploy / "tls" / "tls.crt")}
        made = matchctl("new", "rex", "--json", "--server", replicas[0]["address"], env=client).record
        matchctl(
            "rule", "note", made["id"], "--reason", "From the other", "--server", replicas[1]["address"], env=client
        )


def test_the_pod_starts_from_the_secrets_that_the_manual_makes(manifests, deploy, tmp_path, new_database):
    pod = manifests["Deployment"]["spec"]["template"]["spec"]
    (spec,), root = pod["containers"], tmp_path / "root"
    matchctl("key", env={"MATCHCTL_HOME": str(deploy / "matchctl-cluster")})
    secrets, store = {}, new_database()
    for line in re.findall(r"(?m)^kubectl (create .*)", instructions("Kubernetes")):
        words = line.replace("~", ".").replace('"$DATABASE_URL"', store).split()
        made = json.loads(run("kubectl", *words, "--dry-run=client", "--output=json", cwd=deploy))
        secrets[made["metadata"]["name"]] = {name: b64decode(data) for name, data in made["data"].items()}
    volumes = {volume["name"]: volume["secret"] for volume in pod["volumes"]}
    for place in spec["volumeMounts"]:
        volume = volumes[place["name"]]
        for name, data in secrets[volume["secretName"]].items():
            (tmp_path / "secret").write_bytes(data)
            mount(tmp_path / "secret", root, f"{place['mountPath']}/{name}", volume["defaultMode"])
    (source,) = [one["valueFrom"]["secretKeyRef"] for one in spec["env"] if one["name"] == "MATCHCTL_STORE"]

    with container(spec["args"], root, secrets[source["name"]][source["key"]].decode()) as facts:
        assert fetch(facts["metrics"], spec["readinessProbe"]["httpGet"]["path"]) == b"serving\n"
        check_pages(facts, deploy)
        key = matchctl("key", env={"MATCHCTL_HOME": str(deploy / "matchctl-cluster")}).out.strip()
        assert (facts["server_key"], facts["address"][:6], facts["store"][:11]) == (key, "tls://", "postgresql:")


def test_the_pod_is_probed_on_its_own_ports_and_runs_as_the_images_user(manifests):
    pod = manifests["Deployment"]["spec"]["template"]["spec"]
    (spec,) = pod["containers"]
    ports = {port["name"]: port["containerPort"] for port in spec["ports"]}
    served = [port["targetPort"] for port in manifests["Service"]["spec"]["ports"]]
    assert served == ["grpc", "web"]
    assert {spec[probe]["tcpSocket"]["port"] for probe in ("startupProbe", "livenessProbe")} <= set(served)
    assert {f"--listen=0.0.0.0:{ports['grpc']}", f"--web=0.0.0.0:{ports['web']}"} < set(spec["args"])
    assert f"--metrics=0.0.0.0:{ports[spec['readinessProbe']['httpGet']['port']]}" in spec["args"]
    assert "{runAsUser}:{fsGroup}".format(**pod["securityContext"]) == IMAGE_USER
