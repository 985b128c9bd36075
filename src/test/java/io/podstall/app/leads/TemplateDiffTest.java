package io.podstall.app.leads;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateDiffTest {
    private static Tree template(String container) {
        return Json.parse(("{'metadata':{'labels':{'pod-template-hash':'" + container.hashCode()
                        + "'}},'spec':{'containers':[{'name':'main'," + container + "}]}}")
                .replace('\'', '"'));
    }

    private static List<String> diff(String before, String after, String symptoms) {
        return TemplateDiff.between(template(before), template(after), symptoms);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
'image':'a:1'                                                      | 'image':'a:2'                                                      | image: a:1 → a:2
'env':[{'name':'PORT','value':'1'}]                                | 'env':[]                                                           | env PORT: 1 → (none)
'resources':{'limits':{'memory':'1Gi'}}                            | 'resources':{'limits':{'memory':'1Mi'}}                            | resources.limits.memory: 1Gi → 1Mi
'livenessProbe':{'httpGet':{'port':80}}                            | 'livenessProbe':{'httpGet':{'port':81}}                            | livenessProbe.httpGet.port: 80 → 81
'env':[{'name':'PW','valueFrom':{'secretKeyRef':{'name':'a'}}}]    | 'env':[{'name':'PW','valueFrom':{'secretKeyRef':{'name':'b'}}}]    | env PW valueFrom.secretKeyRef.name: a → b
'env':[{'name':'STRIPE_KEY','value':'one'}]                        | 'env':[{'name':'STRIPE_KEY','value':'two'}]                        | env STRIPE_KEY: changed, and is masked
'env':[]                                                           | 'env':[{'name':'db.password','value':'1234'}]                      | env db.password: (none) → ***
'env':[{'name':'URL','value':'pg://u:one@a/x'}]                    | 'env':[{'name':'URL','value':'pg://u:two@b/x'}]                    | env URL: pg://u:***@a/x → pg://u:***@b/x
'env':[{'name':'X','value':'a'}]                                   | 'env':[{'name':'X','value':'Zk9x2Lq8Vb4Nc7Rt1'}]                   | env X: a → ***
'env':[]                                                           | 'env':[{'name':'X','value':'wJalrXUtnF/K7MDENG/bPxRfiCY'}]         | env X: (none) → ***
'env':[]                                                           | 'env':[{'name':'USERS','value':'admin:Sunshine7'}]                 | env USERS: (none) → admin:***
'env':[{'name':'AUTH_PORT','value':'1'}]                           | 'env':[{'name':'AUTH_PORT','value':'2'}]                           | env AUTH_PORT: 1 → 2
'env':[{'name':'WEBHOOK_URL','value':'a'}]                         | 'env':[{'name':'WEBHOOK_URL','value':'b'}]                         | env WEBHOOK_URL: changed, and is masked
'args':['-Xmx512m']                                                | 'args':['-Xmx256m']                                                | args: -Xmx512m → -Xmx256m
'args':['--pass','a b','--token=c d','--key','-e']                 | 'args':['-v']                                                      | args: --pass *** --token=*** --key *** → -v
'args':['--auth','one','--port=1']                                 | 'args':['--auth','two','--port=2']                                 | args: --auth *** --port=1 → --auth *** --port=2
'readinessProbe':{'httpGet':{'httpHeaders':[{'name':'A','value':'b'}]}} | 'readinessProbe':{'httpGet':{'httpHeaders':[{'name':'A','value':'c'}]}} | readinessProbe.httpGet.httpHeaders.A.value: changed, and is masked
""")
    void eachDifferenceIsOneLineThatHoldsNoSecret(String before, String after, String line) {
        assertThat(diff(before, after, "")).containsExactly(line);
    }

    @ParameterizedTest
    @CsvSource({
        "nothing,env A_HOST",
        "cannot reach b:9001,env B_PORT",
        "Failed to pull,image",
        "its memory limit is low,resources"
    })
    void whatTheFailurePointsToComesFirst(String symptoms, String first) {
        String container =
                "'image':'a:%1$d','resources':{'limits':{'memory':'%1$dMi'}},'env':[{'name':'A_HOST','value':'host%1$d'},{'name':'B_PORT','value':'900%1$d'}]";
        assertThat(diff(container.formatted(0), container.formatted(1), symptoms))
                .hasSize(4)
                .first()
                .asString()
                .startsWith(first);
    }

    @Test
    void longValuesShowThePartThatDiffers() {
        String same = "word ".repeat(100);
        assertThat(diff("'args':['" + same + "old']", "'args':['" + same + "new']", ""))
                .singleElement()
                .asString()
                .hasSizeLessThan(100)
                .contains("word old → ")
                .endsWith("word new");
    }
}
