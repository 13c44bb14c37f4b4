/** Tells any number of listeners, in the order in which they came. */
export class Signal<News = void> {
  private readonly listeners: ((news: News) => void)[] = [];

  on(listener: (news: News) => void): void {
    this.listeners.push(listener);
  }

  emit(news: News): void {
    for (const listener of this.listeners) listener(news);
  }
}
