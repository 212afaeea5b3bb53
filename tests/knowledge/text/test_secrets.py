import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.errors import read_errors
from knowledge.text.secrets import MASK, is_unmasked, mask_keys, mask_secrets

RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
# Put together here, so that no scanner takes this file for a leak.
TOKENS = [
    *(prefix + RANDOM for prefix in ("ghp_", "github_pat_", "glpat-", "xoxb-1", "xapp-1-", "sk-", "hf_", "npm_")),
    *(prefix + RANDOM for prefix in ("AIza", "pypi-Ag", "dckr_pat_", "sk_live_")),
    "AKIA" + RANDOM[:16].upper(),
    f"eyJ{RANDOM}.{RANDOM}.{RANDOM}",
    f"M{RANDOM[:24]}.{RANDOM[:6]}.{RANDOM}",
]
PASSWORD_OPTIONS = [
    "Command '['docker', 'login', '-u', 'ada', '--password', '{}']'",
    "Command '['mysql', '-uroot', '-p{}']'",
    '["podman","login","-p","{}"]',
    "'deploy' '--user' 'ada' '--password' '{}'",
    "signtool sign /f cert.pfx /p {} app.exe",
    "apksigner sign --ks-pass pass:{} a.apk",
    "openssl pkcs12 -passin pass:{}",
    "keytool -list -storepass {}",
    "redis-cli -a {} ping",
    "sqlcmd -S db -U sa -P {}",
    "7z a -p{} out.7z",
    "twine upload -u ada -p {} dist/a.whl",
    "ldapsearch -x -w {} -b dc=example",
    "security unlock-keychain -p {} build",
    "deploy -Password {} -Force",
    "DB_PASSWORD={} make",
    "postgres://ada:{}@db.example.org/shop",
]
SETTINGS = [
    "export DB_PASSWORD={}",
    "password: {}",
    '"client_secret": "{}"',
    "password=&quot;{}&quot;",
    "-DAPI_KEY={} -DFAST=ON",
    "aws_secret_access_key = {}",
    "//registry.example.org/:_authToken={}",
    "X-Api-Key: {}",
    "Authorization: Bearer {}",
    "git clone https://ada:{}@example.org/a.git",
    "git clone https://{}@example.org/a.git",
    "GET https://example.org/file?sig={}&v=2",
    "curl -u ada:{} https://example.org",
    "wallet --password {} --fast",
    "wallet –password {}",
    "node --rpc-login ada:{}",
    "mysql -u root -p{} shop",
    "sshpass -p {} ssh host",
    "docker login -u ada -p {} registry.example.org",
    "machine example.org login ada password {}",
    "<password>{}</password>",
    "aws configure set aws_secret_access_key {}",
    "npm config set //example.org/:_authToken {}",
    "GET https://example.org/t/{}/channel/repodata.json",
    "POST https://example.org/api/token/{}/upload",
    "MAILER_KEY={}",
    *PASSWORD_OPTIONS,
]
HARMLESS = [
    "error: unexpected token: else",
    "Enter password: ",
    "Wallet password: Error: failed to read it",
    "PWD=/home/user/demo",
    "password=$DB_PASSWORD",
    "token = next(lexer)",
    "def login(password: str):",
    "Use --password instead of typing it",
    "mysql -u root -p shop",
    "git clone git@example.org:ada/demo.git",
    "commit 3942a1cd043bb103ca05184057aea5c86e3137e5",
    "pip install scikit-learn task-runner-for-very-long-names-2",
    "KeyError: 'token'",
    "ssh -i key.pem ada@build.example.org",
    "scp a.tar ada@build.example.org:/srv",
    "npm install left@1.2.3 @scope/right@latest",
    "go get example.org/tool@v1.2.3",
    "pip install git+ssh://git@example.org/ada/demo.git@3942a1cd043bb103ca05184057aea5c86e3137e5",
    "https://example.org/ada/demo/commit/3942a1cd043bb103ca05184057aea5c86e3137e5",
    "CACHE_KEY=3942a1cd043bb103ca05184057aea5c86e3137e5",
    "https://example.org:8080/@scope/right",
    "https://forum.example.org/t/building-with-gcc-12-on-debian-fails/812",
    "https://example.org/home/downloads",
    "cp icon@2x.png /home/linuxbrew/share",
    "Write to security@example.org",
    "mkdir -p build && docker run -p 8080:80 -u 1000:1000 demo",
    "docker login -u ada --password-stdin && mkdir -p out",
    'with PassContext(opt_level=3, disabled_pass=["AlterOpLayout"]):',
    "PassContext(required_pass='FoldConstant', extra_pass={'Inline'})",
    "g++ main.cpp -I/usr/include/mysql -pthread -lmysqlclient",
    "Run `keytool -importcert -cacerts -storepass changeit -file ca.crt`.",
    "docker run --user root:root -v xmr:/home/monero/.bitmonero monerod",
    "CommandError: Can't locate revision identified by 'a1b2c3d4e5f6'",
    "docker exec -u www-data:staff app ls",
    '"auth": "basic", "pass": true',
    "TOKEN_FILE_SECRET=/run/secrets/some/long/folder/with/token",
]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:5])
@pytest.mark.parametrize("around", ["{}", "using '{}' now", "\x1b[32m{}\x1b[0m", "a\r\n{}\r\nb", "first\\n{}"])
def test_a_known_token_is_masked_wherever_it_stands(around, token):
    assert mask_secrets(around.format(token)) == around.format(MASK)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_value_is_masked_for_what_it_is_called(setting):
    assert mask_secrets(setting.format(RANDOM)) == setting.format(MASK)


def test_a_quoted_password_is_masked_whole():
    assert mask_secrets('password = "correct horse battery"') == f'password = "{MASK}"'


@pytest.mark.parametrize("end", ["\n-----END RSA PRIVATE KEY-----\nThanks", ""], ids=["whole", "cut off"])
def test_a_private_key_is_masked_line_by_line(end):
    begin = "-----BEGIN RSA PRIVATE" + " KEY-----"
    assert mask_secrets(f"{begin}\n{RANDOM}\n{RANDOM}{end}") == f"{begin}\n{MASK}\n{MASK}{end}"


@pytest.mark.parametrize("text", HARMLESS)
def test_ordinary_output_is_left_alone(text):
    assert mask_secrets(text) == text


@pytest.mark.parametrize(
    "log",
    [
        "fatal: unable to access 'https://ada:{}@example.org/a.git/': Could not resolve host",
        "bash: DB_PASSWORD={}: command not found",
        "ModuleNotFoundError: No module named 'ghp_{}'",
        'a.c:3:1: error: expected expression\n    3 | char *password = "{}"\n      | ^',
    ],
)
def test_no_field_of_an_error_shows_a_secret(log):
    errors = read_errors(log.format(RANDOM))
    assert MASK in errors[0].message
    assert RANDOM.lower() not in repr(errors).lower()


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("/home/janeroe/demo/a.c:1:10: error", "/home/user/demo/a.c:1:10: error"),
        ("-I/Users/jane.roe/include -L/mnt/c/Users/Jane Roe/lib", "-I/Users/user/include -L/mnt/c/Users/user/lib"),
        (r"C:\Users\Jane Roe\a.cpp(1): error", r"C:\Users\user\a.cpp(1): error"),
        (r"'c:\\users\\JANERO~1\\a.py' is missing", r"'c:\\users\\user\\a.py' is missing"),
        ("Author: Jane <jane.roe+git@mail.example.org>", f"Author: Jane <{MASK}>"),
        ("no account for jane@example.org.", f"no account for {MASK}."),
        ("deploy --password correcthorsebattery --verbose", f"deploy --password {MASK} --verbose"),
    ],
)
def test_what_names_a_person_is_masked(text, masked):
    assert mask_secrets(text) == masked


PASSWORDS = st.builds(
    "{}Zq7{}Xv2{}".format,
    st.sampled_from(["", *"!#$%&*@^+"]),
    st.text("aB3!#$%&*@^+?~_.-", max_size=8),
    st.sampled_from(["", *"!#$%*^+"]),
)
FAILURES = st.sampled_from(
    [
        "error: command failed: {}",
        "RuntimeError: could not run {}",
        "CMake Error at a.cmake:3 (message):\n  Command failed: 1\n\n   {}\n",
        "+ {}\n/home/janeroe/a.c:1:10: fatal error: frob.h: No such file or directory",
    ]
)


@settings(max_examples=400, derandomize=True)
@given(FAILURES, st.sampled_from(PASSWORD_OPTIONS), PASSWORDS)
def test_a_planted_password_is_gone_and_the_signature_stays(failure, option, password):
    log = failure.format(option.format(password))
    masked, errors = mask_secrets(log), read_errors(log)
    assert [part for part in ("zq7", "xv2", "janeroe") if part in f"{masked} {errors}".lower()] == []
    assert errors[0].signature == read_errors(masked)[0].signature


PIECES = st.sampled_from([*TOKENS, *HARMLESS, *(setting.format(RANDOM) for setting in SETTINGS)])


@given(st.lists(PIECES | st.text(string.printable + "İß", max_size=12), max_size=8).map("\n".join))
def test_masking_keeps_the_lines_and_is_done_after_one_pass(text):
    masked = mask_secrets(text)
    assert RANDOM not in masked
    assert masked.count("\n") == text.count("\n")
    assert mask_secrets(masked) == masked


@pytest.mark.parametrize(
    ("setting", "secret"),
    [
        ("rpc-login=alice:{}", "Hunter2pass"),
        ('"daemon-login": "alice:{}"', "Hunter2pass"),
        ('{{"user": "alice", "pass": "{}"}}', "correct horse"),
        ("{{'pass': '{}'}}", "hunter"),
        ("pass = {}", "Hunter2"),
        ('{{"spendkey":"{}"}}', "0123456789abcdef" * 4),
        ("CREATE USER ada IDENTIFIED BY '{}';", "hunter"),
        ("grant all on shop.* to 'ada'@'%' identified by '{}';", "hunter"),
        ("view_key={}", "0123456789abcdef" * 4),
        ('"auth": "{}"', "YWxpY2U6SHVudGVyMnBhc3M="),
        ('{{\\"auth\\": \\"{}"', "YWxpY2U6SHVudGVyMnBhc3M="),
        ("aws_secret_access_key = {}", "/JalrMADEUPMI/K7MDENG/bPxRfiCYMADEUPKEY1"),
        ("/usr/bin/mysql -p{} shop", "threadbare7"),
        ("docker run demo curl -u ada:{}", "hunter"),
    ],
)
def test_secrets_in_settings_files_are_masked(setting, secret):
    assert mask_secrets(setting.format(secret)) == setting.format(MASK)


def test_a_mount_does_not_give_away_a_home_folder():
    assert "janeroe" not in mask_secrets("docker run -v /home/janeroe/a:/home/janeroe/a demo")


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:5])
def test_a_token_is_masked_in_published_text_too(token):
    assert mask_keys(f"using '{token}' now") == f"using '{MASK}' now"


@pytest.mark.parametrize("setting", SETTINGS)
def test_in_published_text_only_a_long_random_value_is_masked(setting):
    assert mask_keys(setting.format(RANDOM)) == setting.format(MASK)
    assert mask_keys(setting.format("raspberry1")) == setting.format("raspberry1")


@pytest.mark.parametrize(
    ("masked", "text", "expected"),
    [
        ('PassContext(disabled_pass=[redacted]"])', 'PassContext(disabled_pass=["AlterOpLayout"])', True),
        ("Run `g++ -I/usr/include/mysql -p[redacted]`.", "Run `g++ -I/usr/include/mysql -pthread`.", True),
        (r"See C:\Users\user\a.txt, or ask [redacted].", r"See C:\Users\Jane Roe\a.txt, or ask jo@example.org.", True),
        ("PW=[redacted] make", "PW=x;reboot make", False),
        ("PW=[redacted] make", "PW=x make clean", False),
        ("get https://a:[redacted]@example.org", "get https://a:b@example.net/@example.org", False),
        ("echo rm a", "echo\nrm a", False),
    ],
)
def test_filling_in_a_mask_is_told_from_an_edit(masked, text, expected):
    assert is_unmasked(masked, text) == expected
