package io.podstall.features.running;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Subcause;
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
FileMissing          | exec /app/run: no such file or directory
FileMissing          | /entrypoint.sh: line 4: gunicorn: not found
SettingMissing       | Traceback (most recent call last):\\n  File "a.py", line 1, in <module>\\n    url = os.environ["DB_URL"]\\nKeyError: 'DB_URL'
SettingMissing       | fatal: QUEUE_HOST is not set
WrongArchitecture    | exec /app: exec format error
HeapExhausted        | Exception in thread "main" java.lang.OutOfMemoryError: Java heap space\\n\tat a.B.c(B.java:1)
                     | ERROR connection refused, trying again\\nINFO connected\\nERROR the schema is too new
                     | ERROR connection refused, trying again\\npanic: runtime error: index out of range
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
    void retriesAreShownOnceAndALogWithNoErrorByItsEnd() {
        assertThat(log("try 1 failed\ntry 2 failed\nfatal: giving up").tellingLines(5))
                .containsExactly("try 2 failed", "fatal: giving up");
        assertThat(log("one\ntwo\nthree").tellingLines(2)).containsExactly("two", "three");
    }

    @Test
    void credentialsAndKeysAreMasked() {
        ProgramLog log = log(
                "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADAN\n-----END PRIVATE KEY-----\nusing postgres://app:hunter2@db/app");
        assertThat(String.join(" ", log.tellingLines(9))).contains("app:***@db").doesNotContain("MIIE", "hunter2");
    }
}
