"""Tests that the cache of compiled templates never changes what a command prints."""

from tests.support.acme import Acme


def test_an_edited_template_is_compiled_again(repo):
    acme, name = Acme(repo), ".workspace/templates/terminal/evidence.txt.j2"
    assert acme.run("evidence").out == acme.run("evidence").out == acme.run("evidence", "--no-cache").out
    acme.write(name, "One {{ 1 + 1 }}\n")
    assert acme.run("evidence").out == "One 2\n"
    acme.write(name, "Two {{ 1 + 2 }}\n")
    assert acme.run("evidence").out == "Two 3\n"
