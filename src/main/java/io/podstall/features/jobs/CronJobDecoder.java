package io.podstall.features.jobs;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

final class CronJobDecoder extends ObjectDecoder {
    private static final int MAX_SCHEDULE_LENGTH = 200;

    private static final Schema<CronJobDecoder> JOB_SPEC = new Schema<CronJobDecoder>()
            .field(8, "ttlSecondsAfterFinished", (cron, value) -> cron.timeToLive = Duration.ofSeconds(value.number()));

    private static final Schema<CronJobDecoder> SPEC = new Schema<CronJobDecoder>()
            .field(1, "schedule", (cron, value) -> cron.schedule = Text.clip(value.text(), MAX_SCHEDULE_LENGTH))
            .field(4, "suspend", (cron, value) -> cron.suspended = value.flag())
            .nested(5, "jobTemplate", new Schema<CronJobDecoder>().nested(2, "spec", JOB_SPEC))
            .field(7, "failedJobsHistoryLimit", (cron, value) -> cron.keepsNoFailure = value.number() == 0)
            .field(8, "timeZone", (cron, value) -> cron.zone = value.symbol());

    private static final Schema<CronJobDecoder> STATUS = new Schema<CronJobDecoder>()
            .repeated(1, "active", (cron, value) -> cron.running = true)
            .field(4, "lastScheduleTime", (cron, value) -> cron.scheduledAt = value.time())
            .field(5, "lastSuccessfulTime", (cron, value) -> cron.succeededAt = value.time());

    private static final Schema<CronJobDecoder> SCHEMA = new Schema<CronJobDecoder>()
            .nested(1, "metadata", metadata())
            .nested(2, "spec", SPEC)
            .nested(3, "status", STATUS);

    private String schedule = "";
    private String zone = "";
    private boolean suspended;
    private boolean keepsNoFailure;
    private boolean running;
    private @Nullable Duration timeToLive;
    private Instant scheduledAt = Times.UNKNOWN;
    private Instant succeededAt = Times.UNKNOWN;

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected CronJob build() {
        return new CronJob(
                subject(ResourceKind.CRON_JOB),
                createdAt,
                schedule,
                zone,
                suspended,
                keepsNoFailure ? Duration.ZERO : timeToLive,
                timeToLive == null || timeToLive.compareTo(CronSchedule.PUNCTUAL) >= 0,
                running,
                scheduledAt,
                succeededAt);
    }
}
