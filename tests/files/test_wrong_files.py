"""What is said of a file that is given in place of a game file."""

import zipfile


def test_a_backup_is_told_apart_from_a_workbook(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.writestr("backup.json", "{}")
    assert "restore a backup in the app" in cli("score", tmp_path / "backup.zip").refusal
