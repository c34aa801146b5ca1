package dev.steward.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;

/** A port on loopback that stands for another system, and counts who connects. */
public final class Bystander implements AutoCloseable {
    private final ServerSocket socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    public Bystander() throws IOException {
        socket.setSoTimeout(1);
    }

    public int port() {
        return socket.getLocalPort();
    }

    public String address() {
        return "127.0.0.1:" + port();
    }

    public String url() {
        return "http://" + address() + "/";
    }

    /** Since it was last asked. They wait in the socket's queue. */
    public int visits() throws IOException {
        for (int visits = 0; ; visits++) {
            try {
                socket.accept().close();
            } catch (SocketTimeoutException none) {
                return visits;
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
