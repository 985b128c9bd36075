package io.podstall.model.util;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.PodJson;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
    private static final String KEY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nBKcwggSjAgEAAoIBAQC7hunter2Zq==\n";

    static Stream<String[]> secrets() {
        return """
                cannot connect to postgres://app:hunter2@db | cannot connect to postgres://app:***@db
                amqp://app:h@nt/er:2@mq:5672/shop refused | amqp://app:***@mq:5672/shop refused
                redis://:hunter2@cache:6379 | redis://:***@cache:6379
                clone https://0123456789abcdef0123456789@git.example/a | clone https://***@git.example/a
                open app:hunter2@tcp(db:3306)/shop | open app:***@tcp(db:3306)/shop
                image "ci:hunter2@registry.example/web:1" | image "ci:***@registry.example/web:1"
                -H 'Authorization: Basic YXBwOmh1bnRlcjI=' | -H 'Authorization: Basic ***'
                {"Authorization":["Bearer hunter"]} | {"Authorization":["Bearer ***"]}
                sent Bearer a1b2c3d4.e5 and got 401 | sent Bearer *** and got 401
                expired: eyJhbGciOiJub25lIn0.eyJzdWIiOiJhcHAifQ.c2ln | expired: ***
                bad ghp_0123456789abcdefghij | bad ***
                -o username=app,password=hun,ter2,vers=3.0 //fs/share | -o username=app,password=***,vers=3.0 //fs/share
                Server=db;Pwd=hunter2;Database=shop | Server=db;Pwd=***;Database=shop
                DB_PASSWORD="hunter two" PGPASSWORD='a b' | DB_PASSWORD="***" PGPASSWORD='***'
                AWS_SECRET_ACCESS_KEY=abc/def CLIENT_SECRET=x secret=AQB== | AWS_SECRET_ACCESS_KEY=*** CLIENT_SECRET=*** secret=***
                Get "https://s.example/b?X-Amz-Signature=9f&v=1&token=t": EOF | Get "https://s.example/b?X-Amz-Signature=***&v=1&token=***": EOF
                host=db password=hunter2: connection refused | host=db password=***: connection refused
                password = hunter2 | password = ***
                {"user": "app", "password": "hun\\"ter", "apiKey":"k"} | {"user": "app", "password": "***", "apiKey":"***"}
                err="bad {\\"password\\":\\"hunter2\\"}" | err="bad {\\"password\\":\\"***\\"}"
                {"auths":{"r.example":{"auth":"YTpi"}}} | {"auths":{"r.example":{"auth":"***"}}}
                mysql --password hunter2 --host db | mysql --password *** --host db
                login failed with password: hunter2 for app | login failed with password: *** for app
                {user: app, password: hunter} | {user: app, password: ***}
                {User:app Password:Hunter2 Host:db} | {User:app Password:*** Host:db}
                {Host:db Password:sunshine Port:5432} | {Host:db Password:*** Port:5432}
                DB_PASSWORD:  Sunshine, API_TOKEN: abc | DB_PASSWORD:  ***, API_TOKEN: ***
                password: openSesame42! | password: ***
                password\t= 123-Abc!x | password\t= ***
                \033[36mpassword\033[0m=hunter2 | \033[36mpassword\033[0m=***
                secret: s3cr3tV4lue, jwtSecret="x" SECRET_KEY_BASE=y ENCRYPTION_KEY=z | secret: ***, jwtSecret="***" SECRET_KEY_BASE=*** ENCRYPTION_KEY=***
                Authorization: ApiKey abc, Authorization: 0123456789abcdef01234 | Authorization: ApiKey ***, Authorization: ***
                MIIEvQ\\nBKcw==\\n-----END PRIVATE KEY----- | ***-----END PRIVATE KEY-----
                curl -sf -u admin:hunter2 localhost; mysql -uroot -phunter2 | curl -sf -u admin:*** localhost; mysql -uroot -p***
                rbd map --id admin --key=AQB0== | rbd map --id admin --key=***
                redis-cli -h cache -a hunter2 ping | redis-cli -h cache -a *** ping
                jdbc:oracle:thin:scott/hunter2@//db:1521/a | jdbc:oracle:thin:scott/***@//db:1521/a
                no login with password 'hun&ter', {user: 'a', pass: 'b'} | no login with password '***', {user: 'a', pass: '***'}
                bad rk_live_0123456789abcdefghij | bad ***
                cut short at password="hunter | cut short at password="***
                """.lines().map(line -> line.split(" \\| "));
    }

    @ParameterizedTest
    @MethodSource("secrets")
    void aCredentialIsMaskedOnceAndTheRestStays(String text, String masked) {
        assertThat(Redaction.mask(text)).isEqualTo(masked);
        assertThat(Redaction.mask(masked)).isEqualTo(masked);
    }

    @Test
    void aPrivateKeyIsMaskedEvenIfOneEndWasCut() {
        String begin = "-----BEGIN RSA PRIVATE KEY-----";
        String end = "-----END RSA PRIVATE KEY-----";
        assertThat(Redaction.mask("bad " + begin + "\n" + KEY + end + " here"))
                .isEqualTo("bad " + begin + "***" + end + " here");
        assertThat(Redaction.mask(begin + "\n" + KEY)).isEqualTo(begin + "***");
        assertThat(Redaction.mask(KEY + end)).isEqualTo("***" + end);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "secret \"db-password\" not found",
                "couldn't find key password in Secret shop/db",
                "failed to fetch anonymous token: Get \"https://auth.example/token?scope=pull\": EOF",
                "failed to fetch oauth token: unexpected status: 401 Unauthorized",
                "unable to retrieve auth token: invalid username/password: unauthorized",
                "invalid bearer token, Bearer realm=\"https://auth.example\"",
                "Failed to watch secret=\"shop/db\" secretName=db",
                "pulling registry.example:5000/web:1.2@sha256:4f2a",
                "Head \"https://registry.example:5000/v2/web@sha256:4f2a\": EOF",
                "node(s) had untolerated taint {key: value}, key=value",
                "password authentication failed for user \"app\"",
                "the flag --password is required",
                "Back-off pulling image \"registry.example/team/auth-token:1.2.3\" and reset-password:2 and pull-secret:3",
                "failed to refresh cached credentials: NoCredentialProviders: no valid providers",
                "error getting credentials: ExpiredToken",
                "failed to get token: AADSTS7000215: invalid client",
                "failed to fetch anonymous token: i/o timeout",
                "failed to read password: open /run/secrets/db: no such file",
                "Access denied for user 'app' (using password: YES)"
            })
    void whatNamesACauseStays(String text) {
        assertThat(Redaction.mask(text)).isEqualTo(text);
    }

    @Test
    void aMessageIsMaskedBeforeItIsShortened() {
        for (int padding = 0; padding < 1100; padding++) {
            String message = "x".repeat(padding) + " postgres://app:zzzzzzzz@db " + "y".repeat(3000);
            assertThat(PodJson.pod("web")
                            .waiting("CreateContainerError", message)
                            .decoded()
                            .toString())
                    .doesNotContain("app:z", "z@db");
        }
    }
}
