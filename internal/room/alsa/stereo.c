// An ALSA plugin that passes audio to the default device, but like many USB
// headsets accepts only 16-bit stereo at one rate, which -DRATE chooses.
// ALSA's own plugins can convert a rate; none of them can refuse one.
#define PIC
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>

#define INNER(io) ((snd_pcm_t *)(io)->private_data)

static int start(snd_pcm_ioplug_t *io) {
	return snd_pcm_state(INNER(io)) == SND_PCM_STATE_RUNNING ? 0 : snd_pcm_start(INNER(io));
}

static int stop(snd_pcm_ioplug_t *io) { return snd_pcm_drop(INNER(io)); }

static int prepare(snd_pcm_ioplug_t *io) { return snd_pcm_prepare(INNER(io)); }

static snd_pcm_sframes_t pointer(snd_pcm_ioplug_t *io) {
	snd_pcm_sframes_t size = io->buffer_size, last = io->hw_ptr, ready = snd_pcm_avail_update(INNER(io));
	if (ready < 0) return ready;
	snd_pcm_sframes_t now = io->appl_ptr + (ready < size ? ready : size);
	if (io->stream == SND_PCM_STREAM_PLAYBACK) now -= size;
	return now > last ? now : last;
}

static snd_pcm_sframes_t transfer(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas, snd_pcm_uframes_t offset, snd_pcm_uframes_t size) {
	char *frames = (char *)areas->addr + (areas->first + areas->step * offset) / 8;
	return io->stream == SND_PCM_STREAM_PLAYBACK ? snd_pcm_writei(INNER(io), frames, size) : snd_pcm_readi(INNER(io), frames, size);
}

static int hw_params(snd_pcm_ioplug_t *io, snd_pcm_hw_params_t *outer) {
	snd_pcm_hw_params_t *params;
	snd_pcm_hw_params_alloca(&params);
	snd_pcm_uframes_t period = io->period_size, buffer = io->buffer_size;
	snd_pcm_hw_params_any(INNER(io), params);
	snd_pcm_hw_params_set_access(INNER(io), params, io->access);
	snd_pcm_hw_params_set_format(INNER(io), params, io->format);
	snd_pcm_hw_params_set_channels(INNER(io), params, io->channels);
	snd_pcm_hw_params_set_rate(INNER(io), params, io->rate, 0);
	snd_pcm_hw_params_set_period_size_near(INNER(io), params, &period, NULL);
	snd_pcm_hw_params_set_buffer_size_near(INNER(io), params, &buffer);
	return snd_pcm_hw_params(INNER(io), params);
}

static int poll_count(snd_pcm_ioplug_t *io) { return snd_pcm_poll_descriptors_count(INNER(io)); }

static int poll_descriptors(snd_pcm_ioplug_t *io, struct pollfd *fds, unsigned space) {
	return snd_pcm_poll_descriptors(INNER(io), fds, space);
}

static int poll_revents(snd_pcm_ioplug_t *io, struct pollfd *fds, unsigned count, unsigned short *revents) {
	return snd_pcm_poll_descriptors_revents(INNER(io), fds, count, revents);
}

static int release(snd_pcm_ioplug_t *io) {
	int err = snd_pcm_close(INNER(io));
	free(io);
	return err;
}

static const snd_pcm_ioplug_callback_t callbacks = {
	.start = start, .stop = stop, .prepare = prepare, .pointer = pointer, .transfer = transfer, .hw_params = hw_params,
	.poll_descriptors_count = poll_count, .poll_descriptors = poll_descriptors, .poll_revents = poll_revents, .close = release,
};

SND_PCM_PLUGIN_DEFINE_FUNC(stereo) {
	snd_pcm_t *inner;
	int err = snd_pcm_open_lconf(&inner, "default", stream, mode, root);
	if (err < 0) return err;
	snd_pcm_ioplug_t *io = calloc(1, sizeof *io);
	*io = (snd_pcm_ioplug_t){.version = SND_PCM_IOPLUG_VERSION, .name = "stereo only", .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA,
		.poll_fd = -1, .callback = &callbacks, .private_data = inner};
	if ((err = snd_pcm_ioplug_create(io, name, stream, mode)) < 0) {
		release(io);
		return err;
	}
	unsigned access = SND_PCM_ACCESS_RW_INTERLEAVED, format = SND_PCM_FORMAT_S16_LE;
	snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_ACCESS, 1, &access);
	snd_pcm_ioplug_set_param_list(io, SND_PCM_IOPLUG_HW_FORMAT, 1, &format);
	snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_CHANNELS, 2, 2);
	snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_RATE, RATE, RATE);
	snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 128, 1 << 20);
	snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_PERIODS, 3, 1024);
	snd_pcm_ioplug_set_param_minmax(io, SND_PCM_IOPLUG_HW_BUFFER_BYTES, 384, 4 << 20);
	*pcmp = io->pcm;
	return 0;
}

SND_PCM_PLUGIN_SYMBOL(stereo);
