# First build the jar: mvn -Dquick -Dmaven.test.skip package
ARG BASE=eclipse-temurin:25-jre
FROM $BASE
COPY src/main/bin/podstall /usr/local/bin/podstall
COPY target/podstall.jar /usr/local/lib/podstall.jar

# An archive of classes fits only the JVM that made it, so the image's own makes it.
ENV PODSTALL_CLASS_ARCHIVE=/usr/local/lib/podstall.jsa
RUN /usr/local/bin/podstall --build-class-archive

USER 65532:65532
ENTRYPOINT ["/usr/local/bin/podstall"]
