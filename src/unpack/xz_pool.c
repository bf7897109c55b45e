#include "unpack/xz_pool.h"
#include "base/interrupt.h"

#include <pthread.h>
#include <sys/param.h>

/* How much is decoded between checks of whether the reader still needs the block. */
#define STEP MIB

struct slot {
	struct xz_block block;
	char *data;
	int64_t filled;
	bool running, abandoned;
	bool readahead; /* counts against the budget */
	struct error *failure;
};

struct xz_window {
	struct xz_pool *pool;
	struct xz_window *later;
	struct xz_input input;
	VEC(struct slot *);
	size_t current, next; /* the reader's block, and the first not begun */
	int64_t needed;       /* blocks that start at or before this offset will be read */
	int running;
	pthread_cond_t filled;
};

/* One mutex guards the pool and all its windows and slots. */
struct xz_pool {
	pthread_mutex_t mutex;
	pthread_cond_t work;
	VEC(pthread_t);
	struct xz_window *windows;
	int budget; /* how many more blocks may be decoded ahead of their readers */
	struct {
		VEC(char *);
	} spare; /* buffers are reused, because faulting in new pages adds a tenth to the decoding time */
	size_t decoded;
	bool stopping;
};

/* Room for any block. */
static char *take_buffer(struct xz_pool *pool)
{
	return pool->spare.len ? pool->spare.items[--pool->spare.len] : os_map_pages(XZ_POOL_LARGEST_BLOCK);
}

static void refund(struct xz_window *window, struct slot *slot)
{
	if (take(slot->readahead))
		window->pool->budget++;
}

static void abandon(struct xz_window *window, struct slot *slot)
{
	slot->abandoned = true;
	if (slot->running)
		return;
	refund(window, slot);
	if (slot->data)
		*vec_push(&window->pool->spare) = take(slot->data);
	free(take(slot->failure));
}

/* A reader that is waiting comes first, and needs no budget. */
static struct xz_window *choose(const struct xz_pool *pool)
{
	struct xz_window *reading_ahead = NULL;

	for (struct xz_window *window = pool->windows; window; window = window->later) {
		while (window->next < window->len &&
		       window->items[window->next]->block.size > XZ_POOL_LARGEST_BLOCK)
			window->next++;
		if (window->next == window->len || window->items[window->next]->block.offset > window->needed)
			continue;
		if (window->next == window->current)
			return window;
		if (!reading_ahead && pool->budget)
			reading_ahead = window;
	}
	return reading_ahead;
}

/* Called without the mutex; returns with it. */
static int fill(struct xz_window *window, struct slot *slot, struct xz_decoder *decoder, struct error *err)
{
	const struct xz_block *block = &slot->block;
	char *data = slot->data;
	int result = data ? xz_decoder_start(decoder, window->input, block, err)
			  : error_set(err, "there is not enough memory to decode it");

	pthread_mutex_lock(&window->pool->mutex);
	while (result == 0 && slot->filled < block->size && !slot->abandoned) {
		int64_t from = slot->filled, len = MIN(STEP, block->size - from);

		pthread_mutex_unlock(&window->pool->mutex);
		result = interrupt_check(err) < 0 ? -1
						  : xz_decoder_read(decoder, data + from, (size_t)len, err);
		pthread_mutex_lock(&window->pool->mutex);
		slot->filled += result == 0 ? len : 0;
		if (!slot->abandoned && slot == window->items[window->current])
			pthread_cond_signal(&window->filled);
	}
	return result;
}

static void decode_next(struct xz_window *window, struct xz_decoder *decoder)
{
	struct xz_pool *pool = window->pool;
	size_t number = window->next++;
	struct slot *slot = window->items[number];
	struct error err;

	slot->data = take_buffer(pool);
	slot->running = true;
	slot->readahead = number != window->current;
	pool->budget -= slot->readahead;
	pool->decoded++;
	window->running++;
	pthread_mutex_unlock(&pool->mutex);
	if (fill(window, slot, decoder, &err) < 0)
		slot->failure = memcpy(xmalloc(sizeof(err)), &err, sizeof(err));
	slot->running = false;
	if (slot->abandoned) {
		abandon(window, slot);
		pthread_cond_broadcast(&pool->work);
	}
	window->running--;
	pthread_cond_signal(&window->filled);
}

static void *work(void *context)
{
	struct xz_pool *pool = context;
	struct xz_decoder *decoder = xz_decoder_new();

	pthread_mutex_lock(&pool->mutex);
	while (!pool->stopping) {
		struct xz_window *window = choose(pool);

		if (window)
			decode_next(window, decoder);
		else
			pthread_cond_wait(&pool->work, &pool->mutex);
	}
	pthread_mutex_unlock(&pool->mutex);
	xz_decoder_free(decoder);
	return NULL;
}

struct xz_pool *xz_pool_new(int threads)
{
	struct xz_pool *pool = xmalloc(sizeof(*pool));
	pthread_t thread;

	*pool = (struct xz_pool){
		.mutex = PTHREAD_MUTEX_INITIALIZER, .work = PTHREAD_COND_INITIALIZER, .budget = threads + 1};
	for (int i = 0; i < threads && pthread_create(&thread, NULL, work, pool) == 0; i++)
		*vec_push(pool) = thread;
	/* Without threads, readers decode for themselves. */
	if (!pool->len)
		free(take(pool));
	return pool;
}

int xz_pool_threads(const struct xz_pool *pool)
{
	return pool ? (int)pool->len : 1;
}

size_t xz_pool_blocks_decoded(struct xz_pool *pool)
{
	pthread_mutex_lock(&pool->mutex);

	size_t decoded = pool->decoded;

	pthread_mutex_unlock(&pool->mutex);
	return decoded;
}

void xz_pool_free(struct xz_pool *pool)
{
	if (!pool)
		return;
	pthread_mutex_lock(&pool->mutex);
	pool->stopping = true;
	pthread_cond_broadcast(&pool->work);
	pthread_mutex_unlock(&pool->mutex);
	vec_each (thread, pool)
		pthread_join(*thread, NULL);
	vec_each (buffer, &pool->spare)
		os_unmap_pages(*buffer, XZ_POOL_LARGEST_BLOCK);
	free(pool->spare.items);
	free(pool->items);
	free(pool);
}

struct xz_window *xz_window_open(struct xz_pool *pool, struct xz_input input)
{
	struct xz_window *window = xmalloc(sizeof(*window)), **end = &pool->windows;

	*window = (struct xz_window){.pool = pool, .input = input, .filled = PTHREAD_COND_INITIALIZER};
	pthread_mutex_lock(&pool->mutex);
	while (*end)
		end = &(*end)->later;
	*end = window;
	pthread_mutex_unlock(&pool->mutex);
	return window;
}

void xz_window_add(struct xz_window *window, const struct xz_block *block)
{
	struct slot *slot = xmalloc(sizeof(*slot));

	*slot = (struct slot){*block};
	pthread_mutex_lock(&window->pool->mutex);
	*vec_push(window) = slot;
	pthread_cond_broadcast(&window->pool->work);
	pthread_mutex_unlock(&window->pool->mutex);
}

void xz_window_expect(struct xz_window *window, int64_t offset)
{
	pthread_mutex_lock(&window->pool->mutex);
	window->needed = MAX(window->needed, offset);
	if (choose(window->pool))
		pthread_cond_broadcast(&window->pool->work);
	pthread_mutex_unlock(&window->pool->mutex);
}

static void move_to(struct xz_window *window, size_t block)
{
	for (; window->current < block; window->current++)
		abandon(window, window->items[window->current]);
	window->next = MAX(window->next, block);
	pthread_cond_broadcast(&window->pool->work);
}

int xz_window_read(struct xz_window *window, size_t block, int64_t offset, struct bytes *out,
		   struct error *err)
{
	struct slot *slot = window->items[block];
	int result = 0;

	pthread_mutex_lock(&window->pool->mutex);
	if (block != window->current) {
		refund(window, slot);
		window->needed = MAX(window->needed, slot->block.offset);
		move_to(window, block);
	}
	while (slot->filled <= offset && !slot->failure)
		pthread_cond_wait(&window->filled, &window->pool->mutex);
	if (slot->filled > offset) {
		*out = (struct bytes){slot->data + offset, (size_t)MIN(slot->filled - offset, 4 * STEP)};
	} else {
		*err = *slot->failure;
		result = -1;
	}
	pthread_mutex_unlock(&window->pool->mutex);
	return result;
}

void xz_window_close(struct xz_window *window)
{
	if (!window)
		return;

	struct xz_pool *pool = window->pool;
	struct xz_window **link = &pool->windows;

	pthread_mutex_lock(&pool->mutex);
	move_to(window, window->len);
	while (window->running)
		pthread_cond_wait(&window->filled, &pool->mutex);
	while (*link != window)
		link = &(*link)->later;
	*link = window->later;
	pthread_mutex_unlock(&pool->mutex);
	vec_each (slot, window)
		free(*slot);
	free(window->items);
	free(window);
}
