r"""Makes the table of packages from the package lists that apt has fetched.

Where several packages hold a file, the table names the one that most Debian packages need, and preferences.toml holds
the exceptions. A pip name comes from a Debian package's own metadata or from there, and must be among the 15,000 most
downloaded. The shipped table is from Debian 12 for amd64, with Debian 13 as the next release.

On Debian with apt-file, write `this.list` with the deb and deb-src lines of one release, with contrib and non-free, and
`next.list` with the deb line of the next, which shows which shared objects outlive a release. Then:

    for release in this next; do
      mkdir -p $release/partial
      apt-get update -o Dir::Etc::sourcelist=$PWD/$release.list -o Dir::Etc::sourceparts=- \
        -o Dir::State::lists=$PWD/$release
    done
    python -m scripts.packages --lists this --later-lists next --pip-names most-downloaded.txt

Other managers' names are in knowledge/notes/packages/elsewhere.txt. Find a name in its manager's own index before you
add it there.
"""
