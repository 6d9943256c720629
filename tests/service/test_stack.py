"""The compose stack, as far as it can be checked without a Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from jevplayer_fsm.config import load_settings
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.settings import Settings
from tests.redis_server import needs_real_redis
from tests.support import PATIENCE, free_port, wait_for

ROOT = Path(__file__).parents[2]
COMPOSE = shutil.which("docker-compose")

pytestmark = pytest.mark.skipif(
    not COMPOSE, reason="docker-compose is not on PATH (conda-forge has it, and it needs no engine)"
)


def stack(*options, **environment):
    """The services as Compose itself reads them, with no variable or .env of the developer's."""
    command = [COMPOSE, "--env-file", os.devnull, *options, "config", "--format", "json"]
    output = subprocess.check_output(command, cwd=ROOT, env=environment)
    return json.loads(output.replace(b"$$", b"$"))["services"]


def environment_of(service):
    return {name: value for name, value in service.get("environment", {}).items() if value}


def stage(name):
    """The instructions of one of the Dockerfile's stages, as (keyword, rest)."""
    text = re.search(
        rf"(?ms)^FROM \S+ AS {name}$(.*?)(?=^FROM|\Z)", (ROOT / "Dockerfile").read_text()
    )
    return re.findall(r"(?m)^([A-Z]+) (.*)", text[1])


def test_no_port_is_published_beyond_loopback():
    services = stack("--profile", "minecraft").values()
    assert {port["host_ip"] for each in services for port in each.get("ports", [])} == {"127.0.0.1"}


def test_players_can_be_scaled_and_keep_their_runs():
    player = stack()["player"]
    assert not {"ports", "container_name", "hostname"} & set(player)
    assert "--uuid" not in player["command"]
    assert [volume["target"] for volume in player["volumes"]] == [player["command"][-1]]


def test_the_key_reaches_the_players_and_nothing_else():
    services = stack("--profile", "minecraft", TYPESAFE_AI_API_KEY="sk-test")
    holders = {name for name, service in services.items() if "sk-test" in json.dumps(service)}
    assert holders == {"player", "minecraft-player"}
    settings = load_settings(environ=environment_of(services["player"]))
    assert settings.api_key.reveal() == "sk-test"


@pytest.mark.parametrize("variable", ["TYPESAFE_BASE_URL", "JEVPLAYER_ENDPOINT"])
def test_a_gateways_key_is_not_sent_to_the_default_endpoint(variable):
    player = stack(JEVPLAYER_API_KEY="sk-test", **{variable: "https://gateway.test/v1"})["player"]
    settings = load_settings(environ=environment_of(player))
    assert settings.api_key and settings.endpoint.startswith("https://gateway.test/")


def test_every_setting_of_a_model_reaches_both_players():
    about_models = re.compile(r"^chat_|^endpoint$|model$|api_key|usd")
    names = filter(about_models.search, Settings.__struct_fields__)
    variables = {f"JEVPLAYER_{name.upper()}": "set" for name in names}
    services = stack("--profile", "minecraft", **variables)
    for player in ("player", "minecraft-player"):
        missing = variables.keys() - environment_of(services[player]).keys()
        assert not missing, "Add these to x-player-environment in docker-compose.yml."


def test_minecraft_starts_only_on_request_and_only_the_user_accepts_its_eula():
    assert "minecraft" not in stack()
    assert stack("--profile", "minecraft")["minecraft"]["environment"]["EULA"] == "FALSE"
    services = stack("--profile", "minecraft", MINECRAFT_EULA="TRUE")
    assert services["minecraft"]["environment"]["EULA"] == "TRUE"
    settings = load_settings(environ=environment_of(services["minecraft-player"]))
    assert (settings.server, settings.allow_multiplayer) == ("minecraft:25565", True)


def test_every_image_is_a_stage_that_does_not_run_as_root():
    services = stack("--profile", "minecraft").values()
    for target in {service["build"]["target"] for service in services if "build" in service}:
        assert f"FROM base AS {target}\n" in (ROOT / "Dockerfile").read_text()
        assert dict(stage("base") + stage(target))["USER"] == "1000"


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """The `build` stage, carried out in a folder. Returns a PATH that begins with what it made."""
    root = tmp_path_factory.mktemp("image")
    source, python, prefix = root / "src", root / "python", root / "jevplayer"
    source.mkdir()
    subprocess.run([sys.executable, "-m", "venv", python], check=True)
    environment = os.environ | {"PATH": f"{python / 'bin'}:{os.environ['PATH']}"}
    allowed = re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text())
    ignored = shutil.ignore_patterns("__pycache__", "node_modules")
    for keyword, rest in stage("build"):
        if keyword == "ARG":
            environment.update([rest.split("=")])
        elif keyword == "COPY":
            for name in rest.split()[:-1]:
                assert name in allowed
                if (ROOT / name).is_dir():
                    shutil.copytree(ROOT / name, source / rest.split()[-1], ignore=ignored)
                else:
                    shutil.copy(ROOT / name, source)
        elif keyword == "RUN":
            command = rest.replace("/opt/jevplayer", str(prefix))
            subprocess.run(command, shell=True, check=True, cwd=source, env=environment)
    shutil.rmtree(source)  # the later stages do not have it
    yield f"{prefix / 'bin'}:{os.environ['PATH']}"
    shutil.rmtree(root)


class Host:
    """Runs services as plain processes, with their addresses and paths moved to ours."""

    def __init__(self, path, folder):
        self.folder = folder
        self.environment = os.environ | {"PATH": path, "XDG_CACHE_HOME": str(folder / "cache")}
        self.redis_port = str(free_port())
        self.moves = {
            "redis://redis:": "redis://127.0.0.1:",
            "6379": self.redis_port,
            "minecraft:25565": f"127.0.0.1:{free_port()}",
            "0.0.0.0": "127.0.0.1",
            "8765": str(free_port()),
            "/data": str(folder),
        }

    def moved(self, text):
        return re.sub("|".join(map(re.escape, self.moves)), lambda old: self.moves[old[0]], text)

    def start(self, service, command, **options):
        given = {name: self.moved(value) for name, value in environment_of(service).items()}
        arguments = [self.moved(argument) for argument in command]
        return subprocess.Popen(arguments, cwd=self.folder, env=self.environment | given, **options)

    @contextmanager
    def up(self, service):
        if "build" in service:
            command = json.loads(dict(stage("base"))["ENTRYPOINT"]) + service["command"]
        else:
            command = [*service["command"], "--bind", "127.0.0.1"]
        with self.start(service, command) as process:
            try:
                wait_for(lambda: process.poll() is not None or self.is_healthy(service))
                yield
            finally:
                process.terminate()
            assert process.wait(PATIENCE) == 0

    def is_healthy(self, service):
        kind, *check = service["healthcheck"]["test"]
        command = ["sh", "-c", *check] if kind == "CMD-SHELL" else check
        return self.start(service, command, stderr=subprocess.DEVNULL).wait() == 0


@pytest.mark.timeout(120, func_only=True)  # installing takes as long as the network does
@needs_real_redis
@pytest.mark.slow
def test_the_installed_package_runs_every_service(image, tmp_path):
    services, host = stack(), Host(image, tmp_path)
    with host.up(services.pop("redis")):
        assert not any(map(host.is_healthy, services.values()))
        with ExitStack() as running:
            for service in services.values():
                running.enter_context(host.up(service))
            steps = "runs/*/decision_log.jsonl"
            wait_for(lambda: any(path.stat().st_size for path in tmp_path.glob(steps)))
    [run] = map(Run, (tmp_path / "runs").iterdir())
    assert run.is_valid()
    assert run.footer().instance["world"] == "crafter"


@pytest.mark.slow
@needs_real_redis
def test_the_minecraft_player_installs_its_sidecar_and_tries_its_server(image, tmp_path):
    services, host = stack("--profile", "minecraft"), Host(image, tmp_path)
    install = dict(stage("minecraft"))["RUN"].replace("/home/player", str(tmp_path))
    assert host.start({}, ["sh", "-c", install]).wait() == 0
    assert list(tmp_path.glob("cache/jevplayer/*/node_modules/mineflayer"))
    with host.up(services["redis"]), host.up(services["minecraft-player"]):
        [footer, *_] = wait_for(lambda: list(tmp_path.glob("runs/*/footer.json")))
    assert host.moves["minecraft:25565"] in Run(footer.parent).footer().crash_reason
    shutil.rmtree(tmp_path / "cache")
