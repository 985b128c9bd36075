package io.podstall.engine;

/** What the parts of one engine share. */
record Workspace(
        Engine.Settings settings, ClusterState cluster, EngineClock time, OpenFindings findings, Proposals proposals) {}
