package io.podstall.config;

import io.podstall.codec.Lines;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Texts;
import io.podstall.detect.Catalogue;
import io.podstall.detect.DetectSettings;
import io.podstall.engine.Engine;
import io.podstall.imagecache.CacheSettings;
import io.podstall.model.BadInputException;
import io.podstall.publish.PublishSettings;
import io.podstall.remedy.RemedySettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Everything that the configuration file can set. */
public record Configuration(
        DetectSettings detect,
        Catalogue catalogue,
        RemedySettings remedy,
        CacheSettings cache,
        PublishSettings publish) {
    private static final int MAX_CHARS = 1 << 20;
    private static final int MAX_WEBHOOKS = 16;

    public static Configuration defaults() {
        return parse("defaults", "");
    }

    public static Configuration read(Path file) {
        try (InputStream in = Texts.bytesOf(file)) {
            StringBuilder text = new StringBuilder();
            Lines lines = new Lines(Texts.open(in));
            for (String piece = lines.next(); piece != null; piece = lines.next()) {
                text.append(piece).append(lines.endsLine() ? "\n" : "");
                if (text.length() > MAX_CHARS) {
                    throw new BadInputException(file + ": a configuration file may hold at most 1 MiB");
                }
            }
            return parse(file.toString(), text.toString());
        } catch (MalformedException e) {
            throw new BadInputException(file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    /** Reads the text of a file, whose name is used only in errors. */
    public static Configuration parse(String file, String text) {
        Section root = Section.parse(file, text).allowing("detect", "remediate", "cache", "publish");
        Section detect = root.get("detect");
        Section cache = root.get("cache").allowing("pullDeadline", "refreshFrequency");
        Section publish = root.get("publish").allowing("events", "webhooks");
        return new Configuration(
                detect(detect),
                CatalogueReader.read(detect.get("catalogue")),
                RemediateReader.read(root.get("remediate")),
                new CacheSettings(
                        cache.get("pullDeadline").or(CacheSettings.DEFAULTS.pullDeadline(), Section::duration),
                        cache.get("refreshFrequency").or(CacheSettings.DEFAULTS.refreshFrequency(), Section::duration)),
                new PublishSettings(publish.get("events").or(false, Section::flag), webhooks(publish.get("webhooks"))));
    }

    public Engine.Settings engine() {
        return new Engine.Settings(detect, catalogue, remedy, cache);
    }

    private static DetectSettings detect(Section detect) {
        detect.allowing(
                "stuckTerminatingAfter",
                "permanentStartFailureAfter",
                "transientStartFailureAfter",
                "unexplainedStartAfter",
                "orphanAfter",
                "healthHysteresis",
                "catalogue");
        DetectSettings defaults = DetectSettings.DEFAULTS;
        return new DetectSettings(
                detect.get("stuckTerminatingAfter").or(defaults.stuckTerminatingAfter(), Section::duration),
                detect.get("permanentStartFailureAfter").or(defaults.permanentStartFailureAfter(), Section::duration),
                detect.get("transientStartFailureAfter").or(defaults.transientStartFailureAfter(), Section::duration),
                detect.get("unexplainedStartAfter").or(defaults.unexplainedStartAfter(), Section::duration),
                detect.get("orphanAfter").or(defaults.orphanAfter(), Section::duration),
                detect.get("healthHysteresis").or(defaults.healthHysteresis(), Section::duration));
    }

    private static List<PublishSettings.Webhook> webhooks(Section list) {
        if (list.list().size() > MAX_WEBHOOKS) {
            throw list.error("at most " + MAX_WEBHOOKS + " receivers are allowed");
        }
        return list.list().stream()
                .map(webhook -> webhook.isSingleValue()
                        ? new PublishSettings.Webhook(url(webhook), null)
                        : new PublishSettings.Webhook(
                                url(webhook.allowing("url", "secretFile").get("url")),
                                webhook.get("secretFile").isPresent() ? path(webhook.get("secretFile")) : null))
                .toList();
    }

    private static Path path(Section path) {
        try {
            return Path.of(path.text());
        } catch (InvalidPathException e) {
            throw path.expected("the path of a file");
        }
    }

    /** The error does not quote the value, since such URLs often hold a token. */
    private static URI url(Section url) {
        try {
            URI parsed = new URI(url.text());
            if (url.text().matches("https?://.*") && parsed.getHost() != null && parsed.getUserInfo() == null) {
                return parsed;
            }
        } catch (URISyntaxException e) {
            // Reported below, with the form that is expected.
        }
        throw url.error("expected an http:// or https:// URL with no user name");
    }
}
