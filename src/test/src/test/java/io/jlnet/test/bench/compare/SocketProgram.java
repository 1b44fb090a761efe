package io.jlnet.test.bench.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * iperf3 or sockperf. Neither can run for less than a second, so it runs on, and the socket's count of bytes tells what
 * it has done in a slice.
 */
final class SocketProgram implements Program {
    /** sockperf takes memory for each second. One that is near its end is started again. */
    static final int LIFE_SECONDS = 60;

    private final Side client;
    private final Side server;
    private final String serve;
    private final String send;
    private final int size;
    private final List<Job> jobs = new ArrayList<>();
    private String counter;
    private long started;

    /** PORT in the commands stands for one. */
    SocketProgram(Side client, Side server, String serve, String send, int size) {
        this.client = client;
        this.server = server;
        this.serve = serve;
        this.send = send;
        this.size = size;
    }

    @Override
    public Map<String, Double> slice(String work, int millis) throws IOException {
        if (jobs.isEmpty() || System.nanoTime() - started + millis * 1e6 > (LIFE_SECONDS - 5) * 1e9) {
            restart();
        }
        double before = bytes();
        jobs.get(0).resume();
        String pid = jobs.get(1).pid;
        double micros = Double.parseDouble(client.run(
                "t=${EPOCHREALTIME/[.,]}; kill -CONT %s; sleep %s; kill -STOP %s; echo $((${EPOCHREALTIME/[.,]} - t))"
                        .formatted(pid, millis / 1e3, pid)));
        double cpu = pause();
        return Map.of("ops", (bytes() - before) / size, "seconds", micros / 1e6, "cpu", cpu);
    }

    private void restart() throws IOException {
        stop();
        String port = Integer.toString(Launch.nextPort());
        counter = "ss -Htin state established dport = " + port + " | grep -o 'bytes_acked:[0-9]*'";
        jobs.add(new Job(server, serve.replace("PORT", port), false));
        jobs.get(0).await(Launch.listens(port));
        started = System.nanoTime();
        jobs.add(new Job(client, send.replace("PORT", port), false));
        jobs.get(1).await(counter + " | grep -q '[0-9]\\{5\\}'");
        pause();
    }

    private double pause() throws IOException {
        return jobs.get(0).pause().all() + jobs.get(1).pause().all();
    }

    private double bytes() throws IOException {
        return client.run(counter + " | cut -d: -f2")
                .lines()
                .mapToDouble(Double::parseDouble)
                .sum();
    }

    @Override
    public void stop() throws IOException {
        for (Job job : jobs) {
            job.end();
        }
        jobs.clear();
    }
}
