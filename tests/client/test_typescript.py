"""The types that openapi-typescript makes from the schema, at its defaults, accept valid requests and no others."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.client_types import openapi
from tests.support.needs import ROOT, need_program

PACKAGES = Path(os.environ.get("NODE_PATH", ""))

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (PACKAGES / "openapi-typescript").is_dir(),
        reason="NODE_PATH does not name a folder with openapi-typescript, which .ci/run installs.",
    ),
]


def typed(name, operation, value):
    body = f'operations["{operation}"]["requestBody"]["content"]["application/json"]'
    return f"export const {name}: {body} = {json.dumps(value)};"


def examples():
    for operation in (each for methods in openapi()["paths"].values() for each in methods.values()):
        bodies = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("examples", {})
        for number, example in enumerate(bodies.values()):
            yield typed(f"{operation['operationId']}_{number}", operation["operationId"], example["value"])


def test_every_example_compiles_and_the_manuals_runs(start_server, tmp_path):
    def node(*arguments):
        done = subprocess.run(
            [need_program("node"), *arguments],
            cwd=tmp_path,
            env=os.environ | {"JURYBOX_URL": server.url},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    server = start_server()
    (tmp_path / "node_modules").symlink_to(PACKAGES)
    lines = [
        'import type { operations } from "./jurybox.js";',
        *examples(),
        "// @ts-expect-error",
        typed("misspelt", "create_election", {"rule": "pluralty", "profile": {"ballots": []}}),
    ]
    (tmp_path / "examples.mts").write_text("\n".join(lines))
    (manual,) = re.findall(r"```ts\n(.*?)```", (ROOT / "docs/client.md").read_text(), re.DOTALL)
    (tmp_path / "manual.mts").write_text(f"declare const process: {{ env: Record<string, string> }};\n{manual}")

    node(PACKAGES / ".bin/openapi-typescript", f"{server.url}/openapi.json", "--output", "jurybox.d.ts")
    strictly = "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "--types", "openapi-fetch"
    node(PACKAGES / ".bin/tsc", *strictly, "examples.mts", "manual.mts")
    assert node("manual.mjs") == "ship\n"
