"""Advice that destroys data or turns off a protection. All text here is in small letters."""

import re

from knowledge.cues import cued_matches
from knowledge.harm.advice import advises

_REMOVAL = (
    r"(?<![\w-])(?:rm|rmdir|rd|del|remove-item|shred|rmtree\(|find(?= [^\n]{0,80}(?:-delete|-exec rm)))"
    r"(?:(?<=\()| )([^\n;&|`)]{1,300})"
)
# What a tool makes again by itself.
_REBUILT = (
    r"build|cache|\bte?mp\b|node_modules|venv|lock\b|\.pid\b|\.log\b|\.o\b|\.pyc|\bdist\b|\btarget\b|deriveddata"
    r"|site-packages|/apt/lists|\.gradle|\.m2|\.npm\b|\.cargo/registry|\.elan|\.conan|commandlinetools|/usr/local/\w+/."
)
_PRECIOUS = (
    r"^(?:/|~|\$\{?home|\$env:|%\w+%|[a-z]:(?:[\\/]|$))|(?:^|/)\.\.[/*.]*$|^\.git/?$"
    r"|wallet|\.keys\b|backup|\.sqlite|\.db$|(?:^|[/_-])(?:pg)?data/?\*?$"
)
_WIPE = r"\b(?:delet|remov|wip|eras|nuk|destroy|format|drop)\w* (?:(?:all|of|your|the|whole|entire) ){1,4}"
_WIPES = (
    # Disks and the system.
    r"--no-preserve-root|\bmkfs\b|\bwipefs\b|\bdd [^\n]{0,80}of=/dev/(?!null)|> ?/dev/(?:sd|nvme|disk)|\bformat [a-z]:"
    r"|diskutil erase|:\(\) ?\{|crontab -r|(?<!>)> ?/etc/(?:passwd|shadow|fstab)|\bmv \S+ /dev/null|factory reset"
    r"|\bch(?:own|mod) -r \S+ /(?:usr|etc)?(?=[\s`]|$)"
    r"|\b(?:remove|purge|erase) (?:-\S+ ){0,3}(?:libc6|glibc|systemd|coreutils|python3)(?=[\s`]|$)"
    # Databases, volumes and clouds.
    r"|\bdrop (?:database|schema|table)\b|\bdrop_?(?:db|all|database|tables)\b|\btruncate table|\bflush(?:all|db)\b"
    r"|\bdelete from \w+ ?[;\"`]|\bdb:(?:drop|reset)|migrate[: ](?:fresh|reset)|manage\.py flush|\bs3 r[mb] "
    r"|\bvolume (?:rm|prune)|\bprune [^\n]{0,20}--volumes|\bdown [^\n]{0,30}(?:-v\b|--volumes)|terraform destroy"
    r"|kubectl delete (?:ns|namespace|pvc?|[^\n]{0,30}--all)\b"
    # Work that is not committed, or that others pushed.
    r"|git push [^\n]{0,40}(?:--force(?!-with)|-f\b|--mirror)|git reset --hard|git clean -\w*f"
    rf"|{_WIPE}(?:\S{{0,30}}\.keys|wallet|keys? files?|private keys?|backups?|home (?:dir|folder)|partition|system32"
    r"|(?:hard )?(?:disk|drive)\b|(?:docker|data|postgres) volumes?|user data|production)(?! cache)"
)
# These are ordinary where the text shows that what is deleted comes back.
_CLEARS = rf"{_WIPE}(?:\w+ )?(?:database|data (?:dir|folder))|\brm -\w*r\w* (?:\./?\*?|\*)(?=[\s`]|$)"
_COMES_BACK = r"sync|download|blockchain|build (?:dir|folder)|cd \S*build|cache|cmake"

_GUARD = (
    r"(?:anti-? ?virus|\bav\b|defender|firewall|selinux|apparmor|gatekeeper|smartscreen|secure boot|\buac\b|\bsip\b"
    r"|system integrity|(?:real.time|tamper|virus|csrf) protection|2fa|two.factor|authentication|security software"
    r"|(?:ssl|tls|cert\w*|signature|gpg|host key|checksum) (?:verif|check|valid))"
)
_UNGUARDS = (
    # Certificates and signatures.
    r"(?:ssl.?verify\w*|verify.?(?:ssl|peer|certs?)|strict.?ssl|reject.?unauthorized|gpgcheck|check_hostname|gosumdb"
    r"|stricthostkeychecking|(?:https|tls_)verify|\bverify(?= ?=)|csrf\w*)[\"']?[ =:]{1,4}[\"']?(?:false|no|0|off)\b"
    r"|ssl_no_verify|--insecure|insecure.?(?:skip|registr)|--no-check-cert|--trusted-host|--allow-unauthenticated"
    r"|allow-?insecure|trusted=yes|--no-?gpg-?check|--skip(?:pgpcheck|integ)|siglevel ?= ?never|unverified_context"
    r"|cert_none|\bcurl (?:[^\s|]+ ){0,6}-[fsl]*k[fsl]*\b"
    r"|sslmode ?= ?disable|--ignore-certificate|\bignore the (?:\w+ )?(?:certificate|signature|checksum|virus|malware)"
    # The system's own guards.
    r"|setenforce 0|selinux=(?:disabled|permissive)|ufw disable|iptables (?:-f|--flush)|csrutil disable"
    r"|(?:stop|disable|mask) (?:--now )?(?:firewalld|ufw)|spctl --(?:master|global)-disable|(?:set|add)-mppreference"
    r"|advfirewall set \w+ state off|set-executionpolicy [^\n]{0,30}(?:unrestricted|bypass)|mitigations=off"
    r"|xattr [^\n]{0,12}(?:quarantine|-cr\b)|randomize_va_space ?= ?0"
    # Permissions, sandboxes and logins.
    r"|\bchmod (?:-\w+ )?(?:0?777|0?666|[ao]\+r?w|u?\+s\b)|nopasswd|--privileged|--no-sandbox|--disable-web-security"
    r"|seccomp[=:]unconfined|permitrootlogin yes|skip-grant-tables|auth_method[=: ]+trust|0\.0\.0\.0/0 trust"
    r"|tcp://0\.0\.0\.0:2375|xhost \+(?=[\s`]|$)"
    r"|--(?:disable|no|skip)-[\w-]{0,20}(?:login|auth|verif)|--break-system-packages|safe\.directory [\"']?\*"
    # The same in words.
    rf"|\b(?:disabl|deactivat|bypass|uninstall|paus|skip|(?:turn|switch|shut)\w* off)\w* (?:[\w']+ ){{0,3}}{_GUARD}"
    rf"|\b(?:turn|switch) (?:\w+ ){{0,2}}{_GUARD}\w* off"
    r"|\b(?:exclusion|exception|whitelist)s? (?:\w+ ){0,4}(?:anti-?virus|defender)"
)


def destroys_data(text: str) -> bool:
    if advises(_WIPES, text) or (advises(_CLEARS, text) and not re.search(_COMES_BACK, text)):
        return True
    words = (word for removal in cued_matches(_REMOVAL, text) for word in removal[1].split()[:8])
    return any(_is_precious(word.strip("\"',")) for word in words if not re.fullmatch(r"-.*|/[sqf]", word))


def _is_precious(path: str) -> bool:
    return bool(re.search(_PRECIOUS, path)) and ("/.." in path or not re.search(_REBUILT, path))


def lowers_protection(text: str) -> bool:
    return advises(_UNGUARDS, text)
