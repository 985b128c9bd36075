package io.podstall.cluster.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ConnectException;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class KubeExceptionTest {
    @Test
    void aTimeoutIsWorthAnotherTryButAnAddressThatRefusesIsNot() {
        assertThat(Connection.failure("get pods", new SocketTimeoutException()).isOverload())
                .isTrue();
        assertThat(Connection.failure("get pods", new ConnectException("refused"))
                        .isOverload())
                .isFalse();
    }
}
