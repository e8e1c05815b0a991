"""Real browsers, as the system has them."""

import os
import shutil
import socket
from contextlib import contextmanager

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright


def _program(name):
    program = shutil.which(f"{name}-esr") or shutil.which(name)
    if not program and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert program, f"{name} is not installed"
    return program


@contextmanager
def chromium():
    program, flags = _program("chromium"), ["--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@contextmanager
def firefox():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    browser = Marionette(bin=os.path.realpath(_program("firefox")), port=port, headless=True)
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()
