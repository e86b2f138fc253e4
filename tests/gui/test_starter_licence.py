LICENCE = "https://creativecommons.org/licenses/by-sa/4.0/"


def test_an_export_of_the_starter_names_its_licence(user, fused, tmp_path):
    user.export(tmp_path / "all.txt", merged=True)
    assert LICENCE in user.notices


def test_an_export_of_another_base_does_not(user, inferred, tmp_path):
    user.export(tmp_path / "all.txt", merged=True)
    assert "Exported" in user.notices
    assert LICENCE not in user.notices
