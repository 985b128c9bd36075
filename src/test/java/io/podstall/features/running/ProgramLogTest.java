package io.podstall.features.running;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Subcause;
import io.podstall.testing.PodJson;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramLogTest {
    private static ProgramLog log(String text) {
        return ProgramLog.of(text.replace("\\n", "\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
ConnectionRefused    | starting\\npanic: dial tcp 10.0.0.1:5432: connect: connection refused\\n\\ngoroutine 1 [running]:\\nmain.main()\\n\t/src/main.go:9 +0x1d
ConnectionRefused    | Error: connect ECONNREFUSED 10.0.0.1:6379\\n    at TCPConnectWrap.afterConnect (node:net:1:1) {\\n  errno: -111,\\n  port: 6379\\n}\\n\\nNode.js v22.1.0
NameNotResolved      | nginx: [emerg] host not found in upstream "api" in /etc/nginx/nginx.conf:4
AuthenticationFailed | ERROR Application run failed\\na.BeanException: no pool\\n\tat a.B.c(B.java:1)\\nCaused by: a.SqlException: password authentication failed for user "app"\\n\t... 9 more
PermissionDenied     | mkdir: can't create directory '/data/x': Permission denied
AddressInUse         | listen tcp :8080: bind: address already in use
FileMissing          | java.io.FileNotFoundException: /etc/app.conf
FileMissing          | exec /app/run: no such file or directory
FileMissing          | /entrypoint.sh: line 4: gunicorn: not found
SettingMissing       | Traceback (most recent call last):\\n  File "a.py", line 1, in <module>\\n    url = os.environ["DB_URL"]\\nKeyError: 'DB_URL'
SettingMissing       | fatal: QUEUE_HOST is not set
WrongArchitecture    | exec /app: exec format error
HeapExhausted        | Exception in thread "main" java.lang.OutOfMemoryError: Java heap space\\n\tat a.B.c(B.java:1)
                     | ERROR connection refused, trying again\\nINFO connected\\nERROR the schema is too new
                     | ERROR connection refused, trying again\\npanic: runtime error: index out of range
                     | WARNING export failed: Connection refused\\nTraceback (most recent call last):\\n  File "a.py", line 1\\nZeroDivisionError: division by zero
ConnectionRefused    | Traceback (most recent call last):\\nOSError: Connection refused\\n\\nDuring handling of the above exception, another exception occurred:\\n\\nTraceback (most recent call last):\\na.PoolError: no pool
FileMissing          | Traceback (most recent call last):\\nModuleNotFoundError: No module named 'a'\\n[INFO] Worker exiting\\n[ERROR] Worker failed to boot.
SettingMissing       | Error: API_HOST is not set\\nnpm notice\\nnpm ERR! Error: command failed
SettingMissing       | Error: Database is uninitialized.\\n       You must specify POSTGRES_PASSWORD to a non-empty value
ConnectionRefused    | OSError: Connection refused\\n\tIs the server running?\\nERROR giving up
                     | level=warn msg="open .env: no such file or directory"\\nlevel=info msg=migrating\\nDirty database version 12.
                     | flag provided but not defined: -a\\nUsage of /app:\\n  -config string\\n    \tpath to the config file (required)
                     | INFO optional file: no such file or directory
                     | ERROR connection refused\\n1\\n2\\n3\\n4\\n5\\n6\\n7\\n8\\n9
                     | ``
""")
    void onlyTheErrorsThatItEndsWithNameASubcause(String subcause, String text) {
        assertThat(ProgramError.in(log(text)).map(Subcause::name)).isEqualTo(Optional.ofNullable(subcause));
    }

    @Test
    void aStackTraceGivesItsHeadAndItsRootCauseButNotTheTail() {
        String frames = "\tat a.B.c(B.java:1)\n".repeat(200);
        ProgramLog log = log("INFO starting\nException in thread \"main\" a.StartException: no pool\n" + frames
                + "Caused by: a.PoolException: no link\n" + frames + "Caused by: a.LinkException: refused\n" + frames
                + "INFO closing\n");
        assertThat(log.tellingLines(2))
                .containsExactly(
                        "Exception in thread \"main\" a.StartException: no pool",
                        "Caused by: a.LinkException: refused");
    }

    @Test
    void whatContinuesAnErrorIsShownWithIt() {
        assertThat(log("[1] FATAL:  files are incompatible\n[1] DETAIL:  They are of version 15")
                        .tellingLines(5))
                .hasSize(2);
        assertThat(log("Traceback (most recent call last):\nValidationError: 1 error\ndb_url\n  Field required")
                        .tellingLines(5))
                .containsExactly("ValidationError: 1 error", "db_url", "Field required");
    }

    @Test
    void retriesAreShownOnceAndALogWithNoErrorByItsEnd() {
        assertThat(log("try 1 failed\ntry 2 failed\nfatal: giving up").tellingLines(5))
                .containsExactly("try 2 failed", "fatal: giving up");
        assertThat(log("one\ntwo\nthree").tellingLines(2)).containsExactly("two", "three");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    FATAL bad config: JWT_KEY=hunter DB_PW=hunter PORT=80              | FATAL bad config: JWT_KEY=*** DB_PW=*** PORT=80
    cannot post to https://chat.example/hooks/x9Yz8Wv7Ut6Sr5Qp4On3Ml2K | cannot post to https://chat.example/hooks/***
    failed: ['psql', '--password', 'hunter'] {"key":"hunter"}          | failed: ['psql', '--password', '***'] {"key":"***"}
    failed: cookie: 'sid=hunter' <password>hunter</password> <a>b</a>  | failed: cookie: '***' <password>***</password> <a>b</a>
    a.AmazonS3V2ClientException: KeyError: 'A' --key-file=/a           | a.AmazonS3V2ClientException: KeyError: 'A' --key-file=/a
    time=2026-01-05T10:00:00Z pod=web-6d5c7f9b8-x2k8p failed           | time=2026-01-05T10:00:00Z pod=web-6d5c7f9b8-x2k8p failed
    """)
    void whatIsNamedLikeASecretOrLooksGeneratedIsMasked(String line, String shown) {
        assertThat(log(line).tellingLines(1)).containsExactly(shown);
    }

    @Test
    void aTerminationMessageLosesTheSecretsOfItsContainer() {
        PodJson pod = PodJson.pod("web")
                .running()
                .with("spec.containers.0.env", List.of(Map.of("name", "DB_PASSWORD", "value", "sunshine")))
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Map.of("exitCode", 1, "reason", "Error", "message", "no login with sunshine"));
        assertThat(pod.decoded().toString()).contains("no login with ***");
    }

    @Test
    void credentialsAndKeysAreMasked() {
        ProgramLog log = log(
                "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADAN\n-----END PRIVATE KEY-----\nusing postgres://app:hunter2@db/app");
        assertThat(String.join(" ", log.tellingLines(9))).contains("app:***@db").doesNotContain("MIIE", "hunter2");
    }
}
