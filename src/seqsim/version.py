"""The release number, apart so that packaging can read it without importing anything."""

VERSION = "1.1.0"
