# Copy seenit.env.example to .env in this folder, fill it in, and run `docker compose up -d --build` here.
name: seenit

services:
  seenit:
    build:
      context: ..
      target: standard  # `models` adds sentence-transformers
    image: seenit
    restart: unless-stopped
    stop_grace_period: 40s  # seenit takes up to 35 to finish its replies
    env_file: .env
    environment:
      SEENIT_WEB_HOST: 0.0.0.0
      SEENIT_WEB_TOKEN: ${SEENIT_WEB_TOKEN:?set it in .env, for instance to the output of `openssl rand -hex 24`}
    ports:
      - 127.0.0.1:8377:8377  # this machine only; put a proxy with TLS in front for others
    volumes:
      - home:/data
      - /tmp  # on disk, since a large import spools there
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local  # rotates

volumes:
  home:
