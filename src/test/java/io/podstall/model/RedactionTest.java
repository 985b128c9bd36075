package io.podstall.model;

import org.junit.jupiter.params.provider.ValueSource;
import io.podstall.testing.PodJson;
import org.junit.jupiter.params.ParameterizedTest;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;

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
                "the flag --password is required"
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
