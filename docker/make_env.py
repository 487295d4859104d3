"""Write the `.env` of `compose.yaml`, with new secrets: python3 docker/make_env.py WORKSPACE"""

import argparse
import base64
import json
import os
import secrets
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("workspace", type=Path)
parser.add_argument("--output", type=Path, default=Path(__file__).with_name(".env"))
arguments = parser.parse_args()
if arguments.output.exists():
    sys.exit(f"{arguments.output} exists, and the database has its password. It is left alone.")

os.umask(0o077)
workspace = arguments.workspace.resolve()
passwords = workspace / "airflow" / "passwords.json"
for folder in (workspace, workspace / "inbox", passwords.parent):
    folder.mkdir(parents=True, exist_ok=True)
if not passwords.exists():
    passwords.write_text(json.dumps({"admin": secrets.token_urlsafe(15)}))

user = os.getuid() or 50000  # The containers never run as root.
for path in (workspace, workspace / "inbox", passwords.parent, passwords):
    os.chown(path, user, -1)

names = ("API_SECRET", "JWT_SECRET", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
values = {
    **{name: secrets.token_hex(32) for name in names},
    "FERNET_KEY": base64.urlsafe_b64encode(secrets.token_bytes(32)).decode(),
    "TCM_UID": user,
    "TCM_WORKSPACE": workspace,
}
arguments.output.write_text("".join(f"{name}='{value}'\n" for name, value in values.items()))
print(f"Wrote {arguments.output}. The password of the user admin is in {passwords}.")
