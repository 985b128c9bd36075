package io.podstall.features;

import io.podstall.core.engine.ModuleSet;
import io.podstall.features.admission.AdmissionModule;
import io.podstall.features.creation.CreationModule;
import io.podstall.features.deletion.DeletionModule;
import io.podstall.features.imagecache.ImageCacheModule;
import io.podstall.features.jobs.JobsModule;
import io.podstall.features.nodes.NodesModule;
import io.podstall.features.regression.RegressionModule;
import io.podstall.features.running.RunningModule;
import io.podstall.features.scheduling.SchedulingModule;
import io.podstall.features.start.StartModule;
import io.podstall.features.termination.TerminationModule;
import io.podstall.features.volumes.VolumesModule;
import java.util.List;

/** The one list of features. */
public final class Modules {
    /** Earlier ones get the first look at pasted text, and later ones the last word on a pod's repairs. */
    public static final ModuleSet ALL = new ModuleSet(List.of(
            new VolumesModule(),
            new RegressionModule(),
            new TerminationModule(),
            new DeletionModule(),
            new JobsModule(),
            new CreationModule(),
            new SchedulingModule(),
            new AdmissionModule(),
            new StartModule(),
            new RunningModule(),
            new NodesModule(),
            new ImageCacheModule()));

    private Modules() {}
}
