net:
    - net type: o2ib
      local NI(s):
        - nid: 198.51.100.40@o2ib
          interfaces:
              0: ib0
          tunables:
              peer_timeout: 60
              peer_credits: 16
              peer_buffer_credits: 4
              credits: 512
          lnd tunables:
              conns_per_peer: 4
              tos: 106
              ack_timeout: 14
              retry_count: 5
              sink_protection: registration
          fallback: tcp
    - net type: tcp
      local NI(s):
        - nid: 198.51.100.40@tcp
          interfaces:
              0: ib0
          tunables:
              peer_timeout: 180
              peer_credits: 8
              peer_buffer_credits: 0
              credits: 128
        - nid: 2001:db8::5@tcp
          interfaces:
              0: eth0
          tunables:
              peer_timeout: 180
              peer_credits: 8
              peer_buffer_credits: 0
              credits: 256
route:
    - net: o2ib7
      gateway: 198.51.100.1@o2ib
      hop: 2
      priority: 3
peer:
    - primary nid: 198.51.100.1@o2ib
      Multi-Rail: True
      peer ni:
        - nid: 198.51.100.1@o2ib
        - nid: 2001:db8::1@tcp
    - primary nid: 198.51.100.2@o2ib
      Multi-Rail: False
      peer ni:
        - nid: 198.51.100.2@o2ib
routing:
    failover_ms: 500
    enable: 1
buffers:
    large: 64
global:
    discovery: 0
    drop_asym_route: 1
    retry_count: 3
    transaction_timeout: 20
    health_sensitivity: 200
    recovery_interval: 2
udsp:
    - idx: 0
      src: o2ib
      action:
          priority: 1
    - idx: 1
      src: 198.51.100.40@o2ib
      dst: "198.51.100.[1-9]@o2ib"
