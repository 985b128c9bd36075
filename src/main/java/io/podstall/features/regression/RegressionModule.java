package io.podstall.features.regression;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Classifier;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedMessage;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Phase;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class RegressionModule implements FeatureModule {

    private static final Pattern TRANSITION = Pattern.compile(
            "(?i)illegal phase transition(?:.*?(?:from |originalStatusPhase=\"?)(\\w+)\"?(?: to |.*?apiStatusPhase=\"?)(\\w+))?");

    @Override
    public List<Kind> kinds() {
        return List.of(Regression.KIND);
    }

    @Override
    public void install(ModuleContext context) {
        context.addReconciler(new RegressionReconciler(context));
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new PasteReader() {
            @Override
            public Optional<Meaning> read(PastedMessage message) {
                Matcher transition = TRANSITION.matcher(message.text());
                if (!transition.find()) {
                    return Optional.empty();
                }
                Phase to = Phase.of(requireNonNullElse(transition.group(2), ""));
                Regression.Type type =
                        to.isTerminal() ? Regression.Type.TERMINAL_PHASE_FLIPPED : Regression.Type.LEFT_TERMINAL_PHASE;
                List<Evidence> evidence = List.of(
                        Evidence.seen(message.text()),
                        Evidence.inferred("the kubelet noticed the step, and kept the pod's earlier phase"));
                return Optional.of(new Meaning.Fault(Regression.KIND, type, message.subject(), evidence));
            }
        };
    }
}
