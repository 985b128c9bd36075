package io.podstall.features.jobs;

import io.podstall.codec.JobDecoder;
import io.podstall.core.detect.Classifier;
import io.podstall.core.engine.ClusterState;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Job;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Text;
import java.util.List;

public final class JobsModule implements FeatureModule {
    static final Kind KIND = Kind.named("JobFailed", Kind.OnePer.SUBJECT)
            .worded("has failed", count -> Text.count(count, "failed Job"))
            .withCauses(List.of(JobCause.values()));

    public static final ResourceSpec<Job> JOBS = new ResourceSpec<>(
            ResourceKind.JOB,
            Job.class,
            JobDecoder::new,
            ResourceSpec.Read.ALWAYS,
            false,
            (cluster, why) -> mayMatter(cluster, why)
                    ? "Jobs were not examined (" + why
                            + "), so their failures are judged by Events alone, and can be missed."
                    : null);

    static final ResourceSpec<CronJob> CRON_JOBS = new ResourceSpec<>(
            ResourceKind.CRON_JOB,
            CronJob.class,
            CronJobDecoder::new,
            ResourceSpec.Read.ALWAYS,
            false,
            (cluster, why) -> why.isRefusal()
                    ? "CronJobs were not examined (" + why + "), so their runs are judged by the Jobs that remain."
                    : null);

    private static boolean mayMatter(ClusterState cluster, Absence why) {
        return why.isRefusal()
                || cluster.pods.anyNeeds(
                        ResourceKind.JOB,
                        pod -> pod.workload().isJob()
                                && pod.workload().imageCache() == null
                                && pod.phase() == Phase.FAILED);
    }

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<ResourceSpec<?>> resources() {
        return List.of(JOBS, CRON_JOBS);
    }

    @Override
    public boolean isRelated(Event event) {
        return JobMemory.failedJobIn(event).isPresent();
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new JobsPasteReader(clues);
    }

    @Override
    public void install(ModuleContext context) {
        context.addReconciler(new JobReconciler(context));
    }
}
