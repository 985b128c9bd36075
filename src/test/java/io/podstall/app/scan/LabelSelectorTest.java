package io.podstall.app.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   app=web                               | true
   app == web, example.com/tier          | true
   app=web,tier                          | false
   app!=web                              | false
   other!=web                            | true
   app in (db, web),example.com/tier=1.0 | true
   app notin (db,web)                    | false
   other notin (a), !other               | true
   !app                                  | false
   other=                                | false
   """)
    void matchesAsTheApiServerDoes(String text, boolean expected) {
        assertThat(LabelSelector.parse(text).matches().test(Map.of("app", "web", "example.com/tier", "1.0")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a,", "=b", "a b", "a in b", "a in (b", "!a=b", "app: web"})
    void whatIsNoSelectorIsRefused(String text) {
        assertThatThrownBy(() -> LabelSelector.parse(text)).hasMessageContaining("is not a label selector");
    }
}
