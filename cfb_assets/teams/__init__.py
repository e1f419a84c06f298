"""Team ratings, pre-game forecasts and rankings."""
