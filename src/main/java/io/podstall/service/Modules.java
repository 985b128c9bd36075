package io.podstall.service;

import io.podstall.engine.ModuleSet;
import io.podstall.imagecache.ImageCacheModule;
import io.podstall.lifecycle.admission.AdmissionModule;
import io.podstall.lifecycle.creation.CreationModule;
import io.podstall.lifecycle.regression.RegressionModule;
import io.podstall.lifecycle.running.RunningModule;
import io.podstall.lifecycle.scheduling.SchedulingModule;
import io.podstall.lifecycle.start.StartModule;
import io.podstall.lifecycle.termination.TerminationModule;
import io.podstall.lifecycle.volumes.VolumesModule;
import java.util.List;

/** The one list of features. */
public final class Modules {
    /** Earlier ones get the first look at pasted text, and later ones the last word on a pod's remedies. */
    public static final ModuleSet ALL = new ModuleSet(List.of(
            new VolumesModule(),
            new RegressionModule(),
            new TerminationModule(),
            new CreationModule(),
            new SchedulingModule(),
            new AdmissionModule(),
            new StartModule(),
            new RunningModule(),
            new ImageCacheModule()));

    private Modules() {}
}
