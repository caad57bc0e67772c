services:
  ginbot:
    build: .
    env_file: .env
    environment:
      # These win over .env, which may hold values meant for running without Docker.
      DATABASE_PATH: /data/ginbot.db
      HEALTH_PORT: "8080"
    volumes:
      - data:/data
    restart: unless-stopped

volumes:
  data:
