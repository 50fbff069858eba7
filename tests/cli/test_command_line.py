from support.programs import hotline


def test_version():
    assert hotline("--version").stdout.startswith("hotline 0.")


def test_unknown_command_is_wrong_use():
    assert hotline("zzzzzz", status=2).stderr == "hotline: unknown command 'zzzzzz'\n"
